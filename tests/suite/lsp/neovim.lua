-- Edits the project of mod.rs in Neovim, with the plugin that users get. An error here leaves Neovim to exit with 1.

local PATIENCE = 120000
vim.g.klc_command = { vim.env.KLC, "lsp" }

local function await(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "waited in vain for " .. what)
end

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function ask(method, more)
  local client = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), more or {})
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE))
  return reply.result
end

local function colour_at(pattern)
  go_to(pattern)
  return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name")
end

-- An error appears as it is typed, at the right byte, and its fix removes it.
vim.cmd("edit other.kl")
vim.fn.setline(2, { "let size   =   2.0;", 'println(f"é😀 {units.scale(sise)}");' })
await("an error", function() return #vim.diagnostic.get(0) == 1 end)
local error = vim.diagnostic.get(0)[1]
expect(vim.fn.getline(error.lnum + 1):sub(error.col + 1, error.end_col), "sise")
expect({ colour_at("let"), colour_at("é"), colour_at("scale"), colour_at("2") }, { "klKeyword", "klString", "klFunction", "klNumber" })
vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end
go_to("sise")
vim.lsp.buf.code_action()
await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
expect(vim.fn.getline(3), 'println(f"é😀 {units.scale(size)}");')

-- Questions.
go_to([[scale(\zs]])
expect(ask("hover").contents.value, "```kl\nlet size: f64\n```")
expect(ask("signatureHelp").signatures[1].label, "fn scale(size: f64) -> f64")
go_to("scale")
expect(ask("completion").items[1].label, "scale")
expect(#ask("references", { context = { includeDeclaration = true } }), 3)

-- A rename reaches files that are not open.
vim.lsp.buf.rename("größer")
await("the rename", function() return vim.fn.getline(3):find("größer") ~= nil end)
local format = vim.lsp.buf.format or function(options) vim.lsp.buf.formatting_sync(nil, options.timeout_ms) end
format({ timeout_ms = PATIENCE })
expect(vim.fn.getline(2, 3), { "", "let size = 2.0;" })
vim.cmd("silent wall")
assert(table.concat(vim.fn.readfile("geometry/shapes.kl")):find("units.größer(width", 1, true))

-- A definition in the library opens, read-only, and leads on.
vim.cmd("edit main.kl")
go_to([[tricks\.\zsjoin]])
vim.lsp.buf.definition()
await("the library", function() return vim.fn.expand("%:t") ~= "main.kl" end)
expect({ vim.fn.expand("<cword>"), vim.bo.filetype, vim.fn.getfperm(vim.fn.expand("%")):find("w") }, { "join", "kl" })
assert(ask("hover").contents.value:find("fn join", 1, true))

io.stdout:write("passed\n")
vim.cmd("qall!")
