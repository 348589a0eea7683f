# What a script finds in Redis 7.0, beside Lua 5.1's own library.
base: lua51
globals:
  KEYS: {any: true}
  ARGV: {any: true}
  redis.call: {args: [{type: "..."}]}
  redis.pcall: {args: [{type: "..."}]}
  redis.sha1hex: {args: [{type: string}]}
  redis.error_reply: {args: [{type: string}]}
  cjson.encode: {args: [{type: any}]}
  cjson.decode: {args: [{type: string}]}
  cjson.null: {property: read-only}
  bit: {any: true}
  struct: {any: true}
  io: {removed: true}
  os: {removed: true}
  print: {removed: true}
  require: {removed: true}
