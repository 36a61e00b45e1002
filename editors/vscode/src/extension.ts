import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("chaincheck.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("chaincheck.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("chaincheck").get("path", "chaincheck");
  const options = { documentSelector: [{ language: "chain" }] };
  client = new LanguageClient("chaincheck", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `Could not run "${command} lsp". Install chaincheck, or set chaincheck.path.`,
    );
  }
}
