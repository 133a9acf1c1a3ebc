// Runs `klc lsp` while a file that it serves is open. Everything else is the server's work, or the grammar's.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** The start or stop that is under way. Each waits for the one before, so that there is never a second server. */
let turn = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
export function activate(context) {
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(() => inTurn(start)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kl") && restart()),
    vscode.commands.registerCommand("kl.restart", restart),
  );
  return inTurn(start);
}

export function deactivate() {
  return inTurn(stop);
}

function restart() {
  inTurn(stop);
  return inTurn(start);
}

/** @param {() => Promise<void>} step */
function inTurn(step) {
  turn = turn.then(step).catch((error) => void vscode.window.showErrorMessage(`klc lsp: ${error}`));
  return turn;
}

async function start() {
  const settings = vscode.workspace.getConfiguration("kl");
  const languages = settings.get("checkC") ? ["kl", "c"] : ["kl"];
  if (client || !vscode.workspace.textDocuments.some((document) => languages.includes(document.languageId))) {
    return;
  }
  const server = { command: settings.get("path", "klc"), args: ["lsp", ...settings.get("arguments", [])] };
  const documentSelector = languages.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient("kl", "KL", server, { documentSelector });
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}
