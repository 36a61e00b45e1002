// A spec in the fragment of a link, which is never sent to the host.

import type { Spec } from "./protocol";

export interface Shared extends Spec {
  hidden: boolean;
}

/** A short link could unpack to more than a phone can hold. */
const MOST_BYTES = 2_000_000;

export async function linkTo({ text, settings, hidden }: Shared): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const spec = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fields = new URLSearchParams({ spec });
  for (const [name, value] of settings) fields.append("set", `${name}=${value}`);
  if (hidden) fields.set("answers", "hide");
  return new URL(`#${fields}`, location.href).href;
}

/** Nothing, if the fragment holds no spec. It throws if the spec is damaged or too long. */
export async function fromFragment(fragment: string): Promise<Shared | undefined> {
  const fields = new URLSearchParams(fragment.slice(1));
  const base64 = fields.get("spec")?.replaceAll("-", "+").replaceAll("_", "/");
  if (base64 === undefined) return undefined;
  let length = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      length += chunk.length;
      if (length > MOST_BYTES) throw new RangeError("the spec is too long");
      out.enqueue(chunk);
    },
  });
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const settings = fields.getAll("set").map((setting): [string, string] => {
    const [name = "", ...value] = setting.split("=");
    return [name, value.join("=")];
  });
  const text = await new Response(unpacked.pipeThrough(capped)).text();
  return { text, settings, hidden: fields.get("answers") === "hide" };
}
