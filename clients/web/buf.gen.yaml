version: v2
clean: true
inputs:
  - directory: ../../proto
    paths: [../../proto/bura/v1]
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: src/gen
    opt: target=ts
