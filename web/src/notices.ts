// One line of news, which stays until it is dismissed or replaced.

import { Cancelled } from "./checker";
import { button, make, part } from "./dom";

const notice = part("notice");

export function announce(text: string, action?: [string, () => void]): void {
  const act = action && button(...action);
  act?.addEventListener("click", dismiss, { capture: true });
  notice.replaceChildren(make("p", {}, text), ...(act ? [act] : []), button("Dismiss", dismiss));
}

export function dismiss(): void {
  notice.replaceChildren();
}

/** For a request that was cancelled, or whose worker crashed. */
export function report(cause: unknown): null {
  if (!(cause instanceof Cancelled)) {
    const why = cause instanceof Error ? cause.message : String(cause);
    announce(`The checker crashed and was restarted. Your text is safe. (${why})`);
  }
  return null;
}
