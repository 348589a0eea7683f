/** A random id for this browser, by which staff can tell that two accounts share it. */

import { load, save } from "../saved";

const KEY = "bura.device";

export function deviceId(): string {
  const id = String(load(KEY)?.id ?? crypto.getRandomValues(new Uint32Array(4)).join("-"));
  save(KEY, { id });
  return id;
}
