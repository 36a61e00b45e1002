// Joins the parts: each edit is checked, and its result shown.

import { Cancelled, Checker, load } from "./checker";
import { Controls } from "./controls";
import { download, part } from "./dom";
import { Editor } from "./editor";
import { Library, titleOf } from "./library";
import { linkTo } from "./link";
import { announce, dismiss, report } from "./notices";
import { card } from "./problems";
import { Proofs } from "./proofs";
import type { Spec, Summary } from "./protocol";
import { showRun, watchRuns } from "./runs";
import { Importer, looksLikeTable } from "./tables";

/** Milliseconds after which a check says that it is running. */
const PATIENCE = 200;

const result = part("result");
const status = part("status");
const problems = part("problems");
const hidden = part<HTMLInputElement>("hide");
const views = part<HTMLFormElement>("views");
const menu = part("menu");

const wasm = await load().catch((cause) => {
  status.textContent = "The checker could not be loaded. Reload the page, or try a newer browser.";
  throw cause;
});
// One worker for checks, which may be slow, and one for what typing needs at once.
const [checker, helper] = [new Checker(wasm), new Checker(wasm)];

const proofs = new Proofs(part("proofs"));
const controls = new Controls(part("controls"), refresh);
const editor: Editor = new Editor(part("editor"), {
  edited() {
    library.keep(editor.text);
    refresh();
  },
  format,
  complete: (at) => helper.ask("complete", { text: editor.text, at }).catch(report),
  hover: (at) => checker.ask("hover", { spec: spec(), at }).catch(report),
  pasted(text, replacesAll) {
    if (!looksLikeTable(text)) return false;
    if (replacesAll) importer.text(text);
    else announce("That looks like a table.", ["Open it as a spec", () => importer.text(text)]);
    return replacesAll;
  },
});
const library = new Library((opened) => {
  dismiss();
  editor.open(opened.text);
  controls.open(opened.settings);
  proofs.clear();
  hidden.checked = opened.hidden;
  proofs.hide(opened.hidden);
  result.scrollTop = 0;
  refresh();
});
const importer = new Importer(helper, (text) => library.add(text));

let checked: [Spec, Summary] | undefined;
/** Counts the checks, so that one which has been overtaken changes nothing. */
let latest = 0;

function spec(): Spec {
  return { text: editor.text, settings: controls.settings };
}

function setStatus(state: string, text: string): void {
  result.dataset.state = state;
  status.textContent = text;
}

async function refresh(): Promise<void> {
  const own = ++latest;
  const slow = window.setTimeout(
    () => own === latest && setStatus("running", "Checking…"),
    PATIENCE,
  );
  const current = <T>(answer: T): T => {
    if (own !== latest) throw new Cancelled();
    return answer;
  };
  checker.cancel();
  checked = undefined;
  result.ariaBusy = "true";
  try {
    const outline = current(await helper.ask("outline", { text: editor.text }));
    // A half-typed line must not take its control away.
    if (outline.parses || proofs.isEmpty) controls.show(outline.settings);
    const asked = spec();
    const checking = checker.ask("check", { spec: asked });
    editor.colour(outline.tokens);
    checked = [asked, current(await checking)];
    showResult(...checked);
  } catch (cause) {
    if (!(cause instanceof Cancelled)) setStatus("error", "The checker crashed on this spec");
    report(cause);
  } finally {
    window.clearTimeout(slow);
    if (own === latest) result.ariaBusy = "false";
  }
}

function showResult({ text }: Spec, summary: Summary): void {
  editor.underline(summary.problems);
  const actions = {
    select: editor.select.bind(editor),
    fix: (fix: Parameters<Editor["fix"]>[0]) => editor.fix(fix, text),
  };
  problems.replaceChildren(...summary.problems.map((problem) => card(problem, text, actions)));
  // While a line is half typed, the last whole result stays, faded.
  if (summary.status !== "error" || proofs.isEmpty) proofs.show(summary.html);
  setStatus(summary.status, summary.tally);
  showView();
}

function showView(): void {
  const view = String(new FormData(views).get("view"));
  result.dataset.view = view;
  if ((view === "chart" || view === "path") && checked && checked[1].status !== "error") {
    showRun(view, checker, checked, controls.unset).catch(report);
  }
}

async function format(): Promise<void> {
  const text = editor.text;
  const tidy = await helper.ask("format", { text }).catch(report);
  if (tidy === null) announce("Only a spec with no syntax errors can be formatted.");
  else if (text === editor.text && tidy !== text) editor.rewrite(tidy);
}

async function save(format: string, extension: string): Promise<void> {
  const stem =
    titleOf(editor.text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("_") ?? "spec";
  if (format === "spec") return download(`${stem}.${extension}`, editor.text);
  const written = await checker.ask("write", { spec: spec(), format, hidden: hidden.checked });
  if ("value" in written) download(`${stem}.${extension}`, written.value);
  else announce(`Nothing was saved: ${written.refusal}.`);
}

async function share(): Promise<void> {
  const link = await linkTo({ ...spec(), hidden: hidden.checked });
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    announce("The link is copied. It holds the whole spec, solutions included.");
  } catch {
    announce("The address of this page now holds the whole spec. Copy it to share it.");
  }
}

const picker = part<HTMLInputElement>("picker");
const openFirst = (files?: FileList | null) => files?.[0] && importer.file(files[0]);
picker.onchange = async () => {
  await openFirst(picker.files);
  picker.value = "";
};
window.addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
window.addEventListener("drop", (event) => {
  if (openFirst(event.dataTransfer?.files)) event.preventDefault();
});
for (const choice of menu.querySelectorAll("button")) {
  const { format, extension } = choice.dataset;
  choice.addEventListener("click", () => {
    menu.hidePopover();
    if (format && extension) save(format, extension).catch(report);
  });
}
part("upload").onclick = () => picker.click();
part("print").onclick = () => window.print();
part("format").onclick = format;
part("share").onclick = share;
hidden.onchange = () => proofs.hide(hidden.checked);
views.onchange = showView;
watchRuns(showView);
await library.start();
