// Plays a match with Google's gRPC-Web client, and prints its record: npm run grpc-web [URL]

import { createRequire } from "node:module";
import * as proto from "@bufbuild/protobuf";
import grpcWeb from "grpc-web";
import { AccountService } from "./gen/bura/v1/account_pb";
import { Variant, type View } from "./gen/bura/v1/game_pb";
import { MatchmakerService } from "./gen/bura/v1/matchmaker_pb";
import { TableService } from "./gen/bura/v1/table_pb";

// The library is written for browsers, which have this built in.
Object.assign(globalThis, createRequire(import.meta.url)("xmlhttprequest"));

const server = `${process.argv[2] ?? "http://localhost:8080"}/api`;
const client = new grpcWeb.GrpcWebClientBase({ format: "text" }); // It streams in no other.
const metadata: grpcWeb.Metadata = {};

type Method<In, Out> = Omit<proto.DescMethod, "input" | "output"> & { input: In; output: Out };

/** What the library's calls take, which its own code generator would otherwise supply. */
function callOf<In extends proto.DescMessage, Out extends proto.DescMessage>(
  { parent, name, methodKind, input, output }: Method<In, Out>,
  request: proto.MessageInitShape<In>,
) {
  const path = `/${parent.typeName}/${name}`;
  const descriptor = new grpcWeb.MethodDescriptor<unknown, proto.MessageShape<Out>>(
    path,
    methodKind,
    Object,
    Object as never,
    () => proto.toBinary(input, proto.create(input, request)),
    (bytes: Uint8Array) => proto.fromBinary(output, bytes),
  );
  return [server + path, request, metadata, descriptor] as const;
}

const { signInAsGuest } = AccountService.method;
const { credentials } = await client.unaryCall(...callOf(signInAsGuest, { name: "Web" }));
metadata.authorization = `Bearer ${credentials?.accessToken}`;

const { playComputer } = MatchmakerService.method;
const rules = { variant: Variant.THREE_CARD, target: 7 };
const tableId = (await client.unaryCall(...callOf(playComputer, { rules }))).seating?.tableId;

const { watchTable, makeMove, getRecord } = TableService.method;

async function move({ position, legalMoves }: View): Promise<void> {
  const request = { tableId, requestId: crypto.randomUUID(), expectedPosition: position };
  await client.unaryCall(...callOf(makeMove, { ...request, move: legalMoves[0] }));
}

await new Promise<void>((resolve, reject) => {
  client
    .serverStreaming(...callOf(watchTable, { subscription: { tableId } }))
    .on("data", ({ update }) => {
      if (update?.kind.case !== "snapshot" && update?.kind.case !== "event") return;
      const { view } = update.kind.value;
      if (view?.legalMoves.length) move(view).catch(reject);
    })
    .on("error", reject)
    .on("end", resolve);
});

console.log((await client.unaryCall(...callOf(getRecord, { tableId }))).recordJson);
