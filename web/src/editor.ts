// The CodeMirror editor, with the services of the language server.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  activateHover,
  Decoration,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { fromChecker, make } from "./dom";
import type { Fix, Mark, Problem, Suggestion } from "./protocol";

export interface Services {
  edited(): void;
  format(): void;
  complete(at: number): Promise<Suggestion[] | null>;
  hover(at: number): Promise<Mark | null>;
  /** True if the paste has been dealt with. */
  pasted(text: string, replacesAll: boolean): boolean;
}

const recolour = StateEffect.define<Mark[]>();

/** Colours move with the text until new ones come. */
const colours = StateField.define({
  create: () => Decoration.none,
  update(old, transaction) {
    const tokens = transaction.effects.find((effect) => effect.is(recolour))?.value;
    const mark = ({ from, to, text }: Mark) =>
      Decoration.mark({ class: `token-${text}` }).range(from, to);
    if (!tokens) return old.map(transaction.changes);
    return Decoration.set(tokens.filter(({ from, to }: Mark) => from < to).map(mark));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const SEVERITIES = { error: "error", failure: "error", warning: "warning", note: "info" } as const;

function manual(html: string): HTMLElement {
  return make("div", { className: "manual" }, fromChecker(html));
}

export class Editor {
  private view: EditorView;
  private extensions: Extension;

  constructor(
    parent: HTMLElement,
    private services: Services,
  ) {
    const hover = hoverTooltip(async (_, at) => {
      const found = await services.hover(at);
      const dom = found && manual(found.text);
      return dom && { pos: found.from, end: found.to, create: () => ({ dom }) };
    });
    const explain = (view: EditorView) => activateHover(view, view.state.selection.main.head, 1);
    const always = (run: (view: EditorView) => unknown) => (view: EditorView) => {
      run(view);
      return true;
    };
    this.extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      closeBrackets(),
      colours,
      hover,
      autocompletion({ override: [(context) => this.complete(context)], icons: false }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The spec" }),
      EditorState.languageData.of(() => [
        { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{"] } },
      ]),
      EditorView.updateListener.of((update) => update.docChanged && services.edited()),
      EditorView.domEventHandlers({
        paste: ({ clipboardData }, { state }) => {
          const { from, to } = state.selection.main;
          const rest = state.sliceDoc(0, from) + state.sliceDoc(to);
          return services.pasted(clipboardData?.getData("text/plain") ?? "", rest.trim() === "");
        },
        // A file is opened by the page, and not typed into the spec.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
      }),
      keymap.of([
        { key: "Shift-Alt-f", run: always(services.format) },
        { key: "F1", run: always(explain) },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another spec. Undo does not lead back into the one before. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** Changes the whole text in one step, which can be undone. */
  rewrite(insert: string): void {
    const { doc, selection } = this.view.state;
    const line = doc.lineAt(selection.main.head).number;
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert } });
    const now = this.view.state.doc;
    this.view.dispatch({ selection: { anchor: now.line(Math.min(line, now.lines)).to } });
  }

  colour(tokens: Mark[]): void {
    this.view.dispatch({ effects: recolour.of(tokens) });
  }

  /** Underlines the problems of the present text. */
  underline(problems: Problem[]): void {
    const text = this.text;
    const marks = problems.flatMap((problem) =>
      problem.labels.map((label, place): Diagnostic => {
        const { from, to } = label;
        if (place > 0) return { from, to, severity: "hint", message: label.text };
        const message = [problem.message, label.text, problem.working, problem.help];
        const action = (fix: Fix) => ({ name: fix.title, apply: () => this.fix(fix, text) });
        return {
          from,
          to,
          severity: SEVERITIES[problem.severity],
          message: message.filter(Boolean).join("\n"),
          actions: problem.fixes.map(action),
        };
      }),
    );
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** A fix is for one text, and is not applied to another. */
  fix({ edits }: Fix, text: string): void {
    if (text !== this.text) return;
    this.view.dispatch({
      changes: edits.map(({ from, to, text }) => ({ from, to, insert: text })),
    });
    this.view.focus();
  }

  select({ from, to }: Mark): void {
    const end = this.view.state.doc.length;
    const [anchor, head] = [Math.min(from, end), Math.min(to, end)];
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor, head }, effects });
    this.view.focus();
  }

  private async complete(context: CompletionContext): Promise<CompletionResult | null> {
    const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
    const items = word || context.explicit ? await this.services.complete(context.pos) : null;
    // Enter after a whole name ends the line, and does not pick a longer name.
    if (!items || (!context.explicit && items.some(({ label }) => label === word?.text)))
      return null;
    const options = items.map((item) => ({
      label: item.label,
      apply: item.spelling ?? item.label,
      boost: -item.rank,
      detail: item.signature?.slice(item.label.length) ?? "",
      info: () => (item.manual ? manual(item.manual) : null),
    }));
    return { from: word?.from ?? context.pos, options };
  }
}
