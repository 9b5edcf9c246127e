version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  ignore_only:
    # Every carrier of the link uses one pair of messages, and so does the hop.
    RPC_REQUEST_RESPONSE_UNIQUE: [proto/seatline/v1/link.proto, proto/seatline/cluster]
    RPC_REQUEST_STANDARD_NAME: [proto/seatline/v1/link.proto, proto/seatline/cluster]
    RPC_RESPONSE_STANDARD_NAME: [proto/seatline/v1/link.proto, proto/seatline/cluster]
