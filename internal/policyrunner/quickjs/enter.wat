;; The module's only exported function. wazero keeps a native stack for each exported function that is called,
;; so one entry saves memory in every instance. The operations are numbered as in vm.go.
(func $enter (param $op i32) (param $ctx i32) (param $a i64) (param $b i64) (result i64)
  (block $run_jobs (block $take_exception (block $release (block $call (block $read (block $eval (block $allocate
  (block $item (block $host_function (block $boot
    (br_table $boot $host_function $item $allocate $eval $read $call $release $take_exception $run_jobs (local.get $op)))
    (return (i64.extend_i32_u (call $boot))))
    (return (call $unbox (call $QTS_NewFunction (local.get $ctx) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 1)))))
    (return (call $JS_GetPropertyUint32 (local.get $ctx) (local.get $a) (i32.wrap_i64 (local.get $b)))))
    (return (i64.extend_i32_u (call $malloc (i32.wrap_i64 (local.get $a))))))
    (return (call $eval (local.get $ctx) (local.get $a) (i32.wrap_i64 (local.get $b)))))
    (return (call $read (local.get $ctx) (i32.wrap_i64 (local.get $a)) (i32.wrap_i64 (local.get $b)))))
    (return (call $call (local.get $ctx) (local.get $a) (local.get $b))))
    (call $JS_FreeValue (local.get $ctx) (local.get $a))
    (return (i64.const $UNDEFINED)))
    (return (call $take_exception (i32.load offset=$context.runtime (local.get $ctx)))))
  (call $run_jobs (local.get $ctx))
  (i64.const $UNDEFINED))

(func $boot (result i32) (local $rt i32)
  (call $constructors)
  (local.set $rt (call $QTS_NewRuntime))
  (call $QTS_RuntimeSetMaxStackSize (local.get $rt) (i32.const $max_stack))
  (call $QTS_RuntimeEnableInterruptHandler (local.get $rt))
  (call $QTS_NewContext (local.get $rt) (i32.const 0)))

;; The QTS functions return each value in an allocation of its own.
(func $unbox (param $box i32) (result i64)
  (i64.load (local.get $box))
  (call $free (local.get $box)))

;; $source has the address in its lower half and the length in the upper. It is freed.
(func $eval (param $ctx i32) (param $source i64) (param $flags i32) (result i64)
  (call $JS_Eval (local.get $ctx) (i32.wrap_i64 (local.get $source))
    (i32.wrap_i64 (i64.shr_u (local.get $source) (i64.const 32))) (i32.const $file_name) (local.get $flags))
  (call $free (i32.wrap_i64 (local.get $source))))

;; Builds the value encoded at $bytes, and frees them.
(func $read (param $ctx i32) (param $bytes i32) (param $length i32) (result i64) (local $buffer i32)
  (local.set $buffer (call $QTS_NewArrayBuffer (local.get $ctx) (local.get $bytes) (local.get $length)))
  (call $unbox (call $QTS_bjson_decode (local.get $ctx) (local.get $buffer)))
  (call $JS_FreeValue (local.get $ctx) (call $unbox (local.get $buffer))))

(func $call (param $ctx i32) (param $function i64) (param $argument i64) (result i64)
  (if (i64.eq (local.get $argument) (i64.const $EXCEPTION)) (then (return (local.get $argument))))
  (i64.store (i32.const $scratch) (local.get $argument))
  (call $JS_Call (local.get $ctx) (local.get $function) (i64.const $UNDEFINED) (i32.const 1) (i32.const $scratch))
  (call $JS_FreeValue (local.get $ctx) (local.get $argument)))

(func $take_exception (param $rt i32) (result i64)
  (i64.load offset=$runtime.exception (local.get $rt))
  (i64.store offset=$runtime.exception (local.get $rt) (i64.const $UNINITIALIZED)))

;; What a job throws has nobody to catch it, and is dropped.
(func $run_jobs (param $ctx i32) (local $rt i32)
  (local.set $rt (i32.load offset=$context.runtime (local.get $ctx)))
  (loop $next
    (if (call $QTS_IsJobPending (local.get $rt)) (then
      (call $JS_FreeValue (local.get $ctx)
        (call $unbox (call $QTS_ExecutePendingJob (local.get $rt) (i32.const -1) (i32.const $scratch))))
      (br $next)))))
