// Starts `ogre-script lsp`, which does all the work.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const NAME = "ogre-script";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  await deactivate();
  const command = vscode.workspace.getConfiguration(NAME).get("path", NAME);
  try {
    // The client's own message for a missing program names no cause.
    await promisify(execFile)(command, ["--version"]);
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run "${command}". Install ${NAME}, or give its place in the setting ${NAME}.path.`,
    );
    return;
  }
  // Other schemes hold old versions of files, such as the left side of a diff.
  const documentSelector = [
    ...["file", "untitled"].map((scheme) => ({ scheme, language: NAME })),
    // These stay JSON, so that the editor still colours and formats them.
    { scheme: "file", pattern: "**/*.material.json" },
  ];
  client = new LanguageClient(NAME, NAME, { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const listener = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration(`${NAME}.path`)) {
      await start();
    }
  });
  context.subscriptions.push(listener);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
