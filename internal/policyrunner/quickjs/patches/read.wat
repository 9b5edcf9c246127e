;; Builds the value that an Encoder wrote at $message, and frees the message. encoder.go describes the records.
;; No allocation here can fail: the host stops the VM instead.

(func $read (param $ctx i32) (param $message i32) (param $length i32) (result i64)
  (local $record i32) (local $payload i32) (local $size i32) (local $p i32) (local $items i32) (local $v i64)
  (local.set $record (i32.add $message 8))
  (block $done
    (loop $records
      (br_if $done (i32.eq $record (i32.add $message $length)))
      (local.set $payload (i32.add $record 16))
      (local.set $size (i32.load offset=12 $record))
      (switch (i32.load $record)
        (case 0 ;; a string
          (local.set $v (string (call $duplicate $ctx $payload $size))))
        (case 1 ;; an object
          (local.set $p (i32.load offset=4 $record))
          (retain_pointer $p)
          (local.set $v (call $JS_NewObjectFromShape $ctx $p $CLASS_OBJECT $payload)))
        (case 2 ;; a list
          (local.set $v (call $JS_NewArray $ctx))
          (if $size (then
            (local.set $items (call $duplicate $ctx $payload $size))
            (local.set $p (low $v))
            (i32.store offset=$array.count $p (i32.shr_u $size 3))
            (i32.store offset=$array.items $p $items)
            (i32.store offset=$array.capacity $p (i32.shr_u $size 3))
            (i64.store (i32.load offset=$object.values $p) (int (i32.shr_u $size 3))))))) ;; its length
      (i64.store (i32.add $message (i32.load offset=8 $record)) $v)
      (local.set $record (i32.add $payload $size))
      (br $records)))
  (i64.load $message)
  (call $free $message))

;; $size is a multiple of 8. A short string takes three words, which is too little for memory.copy to pay.
(func $duplicate (param $ctx i32) (param $from i32) (param $size i32) (result i32) (local $to i32)
  (local.set $to (call $js_malloc $ctx $size))
  (if (i32.eq $size 24)
    (then
      (i64.store offset=16 $to (i64.load offset=16 $from))
      (i64.store offset=8 $to (i64.load offset=8 $from))
      (i64.store $to (i64.load $from)))
    (else (memory.copy $to $from $size)))
  $to)
