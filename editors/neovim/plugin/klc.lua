-- Starts `klc lsp` for KL files. Set `vim.g.klc_command` to a list to run it another way.

---@type integer?
local client

---@param buffer integer
local function attach(buffer)
  local command = vim.g.klc_command or { "klc", "lsp" }
  local config = { name = "klc", cmd = command, root_dir = vim.fn.getcwd() }
  if vim.lsp.start then
    vim.lsp.start(config)
    return
  end
  -- Neovim 0.7 leaves these steps to its user.
  client = client and vim.lsp.get_client_by_id(client) and client or vim.lsp.start_client(config)
  vim.lsp.buf_attach_client(buffer, client)
  vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
end

vim.api.nvim_create_autocmd({ "BufNewFile", "BufRead" }, { pattern = "*.kl", command = "set filetype=kl" })
vim.api.nvim_create_autocmd("FileType", {
  pattern = "kl",
  callback = function(event)
    vim.cmd([[setlocal commentstring=//\ %s expandtab shiftwidth=4]])
    attach(event.buf)
  end,
})
