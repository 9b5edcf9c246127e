;; Calls a script's function without entering QuickJS's interpreter, which costs more to enter and leave than
;; a small function does to run.
;;
;; The frame is laid out like a generator's: a header, the frame, its own copies of the arguments, the locals, the
;; stack, and the references to captured variables. If $run does not get to the end, QuickJS resumes it as it would
;; a generator, and finishes the call.

(const $stack_pointer 0) ;; the global
(const $RESUME 4)

(func $new.JS_CallInternal
  (param $ctx i32) (param $function i64) (param $this i64) (param $new_target i64) (param $argc i32) (param $argv i32)
  (param $flags i32) (result i64)
  (local $rt i32) (local $p i32) (local $bytecode i32) (local $refs i32) (local $above i32) (local $frame i32)
  (local $args i32) (local $locals i32) (local $sp i32) (local $pc i32) (local $end i32) (local $given i32)
  (local $ending i32) (local $v i64) (local $result i64) (local $ref i32) (local $count i32)
  (block $other
    (br_if $other (not_object $function))
    (br_if $other (i32.ne (tag $new_target) 3))
    (local.set $p (low $function))
    (local.set $refs (i32.load offset=$function.var_refs $p))
    (br_if $other (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_BYTECODE_FUNCTION))
    (br_if $other (i32.eqz (i32.load offset=$context.poll_counter $ctx)))
    (local.set $rt (i32.load offset=$context.runtime $ctx))
    (local.set $bytecode (i32.load offset=$function.bytecode $p))

    (local.set $above (global.get $stack_pointer))
    (local.set $end (i32.sub $above (i32.and (i32.add (i32.shl (i32.load16_u offset=$bytecode.var_ref_count $bytecode) 2) 7) -8)))
    (local.set $sp (i32.sub $end (i32.shl (i32.load16_u offset=$bytecode.stack_size $bytecode) 3)))
    (local.set $locals (i32.sub $sp (i32.shl (i32.load16_u offset=$bytecode.local_count $bytecode) 3)))
    (local.set $count (i32.load16_u offset=$bytecode.arg_count $bytecode))
    (local.set $args (i32.sub $locals (i32.shl $count 3)))
    (local.set $frame (i32.sub $args $frame_size))
    (local.set $pc (i32.load offset=$bytecode.code $bytecode))
    (local.set $p (i32.load offset=$runtime.frame $rt))
    (br_if $other (i32.lt_s $frame (i32.load offset=$runtime.stack_limit $rt)))
    (global.set $stack_pointer (i32.and (i32.sub $frame 32) -16))

    (i32.store offset=$frame.mode $frame (i32.load8_u offset=$bytecode.mode $bytecode))
    (i32.store offset=$frame.arg_count $frame $count)
    (i32.store offset=$frame.var_refs $frame $end)
    (i32.store offset=$frame.locals $frame $locals)
    (i32.store offset=$frame.args $frame $args)
    (i64.store offset=$frame.function $frame $function)
    (i32.store offset=$frame.caller $frame $p)
    (i32.store offset=$runtime.frame $rt $frame)

    (local.set $given (i32.add $args (i32.shl (select $argc $count (i32.lt_u $argc $count)) 3)))
    (local.set $p $args)
    (if (i32.lt_u $p $given) (then (loop $copy
      (local.set $v (i64.load (i32.add $argv (i32.sub $p $args))))
      (i64.store $p $v)
      (retain $v)
      (if (i32.lt_u (local.tee $p (i32.add $p 8)) $given) (then (br $copy))))))
    (if (i32.lt_u $p $sp) (then (loop $clear
      (i64.store $p (i64.const $UNDEFINED))
      (if (i32.lt_u (local.tee $p (i32.add $p 8)) $sp) (then (br $clear))))))

    (call $run $ctx $frame $pc $sp $refs $bytecode $this)
    (local.set $sp) (local.set $pc) (local.set $ending)
    (i32.store offset=$runtime.frame $rt (i32.load offset=$frame.caller $frame))

    (if (i32.eq $ending $RETURNED)
      (then
        (local.set $result (i64.load (local.tee $sp (i32.sub $sp 8))))
        (if (i32.lt_u $args $sp) (then (loop $release
          (local.set $v (i64.load $args))
          (release $v)
          (if (i32.lt_u (local.tee $args (i32.add $args 8)) $sp) (then (br $release)))))))
      (else
        (if (i32.lt_u $end $above) (then (memory.fill $end 0 (i32.sub $above $end))))
        (i32.store offset=$frame.sp $frame $sp)
        (i32.store offset=$frame.pc $frame $pc)
        (local.set $p (i32.sub $frame $generator.frame))
        (i32.store offset=$generator.throwing $p $ending)
        (local.set $result (call $old.JS_CallInternal $ctx (int $p) $this $new_target $argc $argv $RESUME))))
    (global.set $stack_pointer $above)
    (return $result))
  (call $old.JS_CallInternal $ctx $function $this $new_target $argc $argv $flags))
