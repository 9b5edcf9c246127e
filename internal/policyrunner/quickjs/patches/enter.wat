;; The module's only exported function. wazero keeps a native stack for each exported function that is called,
;; so one entry saves memory in every instance. The operations are numbered as in vm.go.
(func $enter (param $op i32) (param $ctx i32) (param $a i64) (param $b i64) (result i64)
  (switch $op
    (case 0 (return (int (call $boot))))
    (case 1 (return (call $unbox (call $QTS_NewFunction $ctx 0 0 0 1))))
    (case 2 (return (call $JS_GetPropertyUint32 $ctx $a (low $b))))
    (case 3 (return (int (call $malloc (low $a)))))
    (case 4 (return (call $eval $ctx (low $a) (tag $a) (low $b))))
    (case 5 (return (call $read $ctx (low $a) (low $b))))
    (case 6 (return (call $call $ctx $a $b)))
    (case 7 (call $JS_FreeValue $ctx $a))
    (case 8 (return (call $take_exception (i32.load offset=$context.runtime $ctx))))
    (case 9 (call $run_jobs $ctx (i32.load offset=$context.runtime $ctx))))
  (i64.const $UNDEFINED))

(func $boot (result i32) (local $rt i32)
  (memory.init 0 0 $data_size)
  (call $constructors)
  (local.set $rt (call $QTS_NewRuntime))
  (call $QTS_RuntimeSetMaxStackSize $rt $max_stack)
  (call $QTS_RuntimeEnableInterruptHandler $rt)
  (call $QTS_NewContext $rt 0))

;; The QTS functions return each value in an allocation of its own.
(func $unbox (param $box i32) (result i64)
  (i64.load $box)
  (call $free $box))

(func $eval (param $ctx i32) (param $source i32) (param $length i32) (param $flags i32) (result i64)
  (call $JS_Eval $ctx $source $length $file_name $flags)
  (call $free $source))

(func $call (param $ctx i32) (param $function i64) (param $argument i64) (result i64)
  (if (is $argument $EXCEPTION) (then (return $argument)))
  (i64.store $scratch $argument)
  (call $JS_Call $ctx $function (i64.const $UNDEFINED) 1 $scratch)
  (call $JS_FreeValue $ctx $argument))

(func $take_exception (param $rt i32) (result i64)
  (i64.load offset=$runtime.exception $rt)
  (i64.store offset=$runtime.exception $rt (i64.const $UNINITIALIZED)))

;; What a job throws has nobody to catch it, and is dropped.
(func $run_jobs (param $ctx i32) (param $rt i32)
  (loop $next
    (if (call $QTS_IsJobPending $rt) (then
      (call $JS_FreeValue $ctx (call $unbox (call $QTS_ExecutePendingJob $rt -1 $scratch)))
      (br $next)))))
