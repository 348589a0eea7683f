/** What a page sends and is sent on its socket. */

import { fromBinary } from "@bufbuild/protobuf";
import type { Page } from "@playwright/test";
import {
  type SocketRequest,
  SocketRequestSchema,
  SocketResponseSchema,
} from "../src/gen/bura/v1/socket_pb";

/** Call it before the page opens its socket. */
export function onFrameSent(page: Page, listener: (kind: SocketRequest["kind"]) => void): void {
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      listener(fromBinary(SocketRequestSchema, Buffer.from(payload)).kind);
    }),
  );
}

/** Fills with the version of each view that the page asks the coach about. */
export function viewsAskedBy(page: Page): number[] {
  const versions: number[] = [];
  onFrameSent(page, (kind) => {
    const view = kind.case === "advice" && kind.value.view;
    if (view) versions.push(Number(view.position?.version));
  });
  return versions;
}

/** Fills with the request id of each answer from the coach. */
export function adviceGivenTo(page: Page): string[] {
  const requestIds: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      const { kind } = fromBinary(SocketResponseSchema, Buffer.from(payload));
      if (kind.case === "advice") requestIds.push(kind.value.requestId);
    }),
  );
  return requestIds;
}
