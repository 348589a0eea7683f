version: v2
inputs:
  - directory: ../../proto
    paths: [../../proto/bura/v1]
plugins:
  - local: protoc-gen-es
    out: gen
    opt: target=ts
