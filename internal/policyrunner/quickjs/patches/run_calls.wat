;; Opcodes that call, return and iterate.

;; Calls with %argc arguments on top of the function, which is on top of its receiver if %below is 16 and not 8.
;; It leaves the result in their place, and $pc after the opcode.
(macro invoke (%length %argc %below)
  (local.set $x %argc)
  (local.set $pc (i32.add $pc %length))
  (i32.store offset=$frame.pc $frame $pc)
  (local.set $p (i32.sub (i32.sub $sp (i32.shl $x 3)) (i32.sub %below 24)))
  (local.set $a (call $invoke $ctx $p (i32.add $p %below) $x))
  (if (i32.eq (tag $a) 6) (then (finish $THREW)))
  (i64.store $p $a)
  (local.set $sp (i32.sub $p 16)))

(macro call_cases ()
  (case 34 (invoke 3 (operand16) 8) (br $next))                            ;; call
  (case 35 (invoke 3 (operand16) 8) (finish $RETURNED))                    ;; tail_call
  (case 36 (invoke 3 (operand16) 16) (br $next))                           ;; call_method
  (case 37 (invoke 3 (operand16) 16) (finish $RETURNED))                   ;; tail_call_method
  (case 236 237 238 239 (invoke 1 (i32.sub (opcode) 236) 8) (br $next))    ;; call0 to call3
  (case 40 (finish $RETURNED))                                             ;; return
  (case 41                                                                 ;; return_undef, if the stack has room
    (local.set $x (i32.add (i32.load16_u offset=$bytecode.stack_size $bytecode) (i32.load16_u offset=$bytecode.local_count $bytecode)))
    (br_if $unknown (i32.ge_u (i32.add $sp 24) (local_at $x)))
    (set_above (i64.const $UNDEFINED))
    (advance 0 8)
    (finish $RETURNED))
  (case 126                                                                ;; for_of_next, within a plain array
    (local.set $q (i32.sub $sp (i32.shl (operand8) 3)))
    (local.set $b (i64.load offset=8 $q))
    (local.set $a (i64.load $q))
    (br_if $unknown (not_object (i64.and $a $b)))
    (local.set $p (low $b))
    (br_if $unknown (i32.ne (i32.load offset=$c_function.pointer $p) $array_iterator_next_slot))
    (br_if $unknown (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_C_FUNCTION))
    (local.set $p (low $a))
    (local.set $y (i32.load offset=$object.opaque $p))
    (br_if $unknown (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_ARRAY_ITERATOR))
    (local.set $b (i64.load32_u offset=$array_iterator.index $y))
    (br_if $unknown (i32.ne (i32.load offset=$array_iterator.kind $y) 1))  ;; not values()
    (local.set $a (i64.load $y))
    (find_element $a $b $unknown)
    (i32.store offset=$array_iterator.index $y (i32.add (low $b) 1))
    (local.set $a (i64.load $q))
    (i64.store offset=32 $sp (i64.const $FALSE))
    (set_above $a)
    (next_retaining 2 16 $a)))

;; Unless the call throws, it releases everything from $first to the last argument.
(func $invoke (param $ctx i32) (param $first i32) (param $argv i32) (param $argc i32) (result i64)
  (local $function i64) (local $this i64) (local $result i64) (local $v i64) (local $f f64)
  (local $p i32) (local $ref i32) (local $count i32)
  (local.set $function (i64.load (i32.sub $argv 8)))
  (local.set $this (select (i64.const $UNDEFINED) (i64.load $first) (i32.eq (i32.sub $argv 8) $first)))
  (local.set $p (low $function))
  (block $called
    (block $scripted
      (br_if $scripted (not_object $function))
      (local.set $count (i32.load8_u offset=$c_function.prototype $p))
      (br_if $scripted (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_C_FUNCTION))
      ;; Most of Math is plain functions from one float to another, which need no frame.
      (block $general
        (br_if $general (i32.ne $count 6))
        (br_if $general (i32.ne $argc 1))
        (local.set $v (i64.load $argv))
        (to_float $f $v $general)
        (local.set $result (call $number (call_indirect $type.f64_to_f64 $f (i32.load offset=$c_function.pointer $p))))
        (br $called))
      (local.set $result (call $js_call_c_function $ctx $function $this $argc $argv 0))
      (br $called))
    (local.set $result (call $JS_CallInternal $ctx $function $this (i64.const $UNDEFINED) $argc $argv 0)))
  (if (i32.eq (tag $result) 6) (then (return $result)))
  (local.set $p (i32.add $argv (i32.shl $argc 3)))
  (loop $operands
    (local.set $v (i64.load $first))
    (release $v)
    (br_if $operands (i32.lt_u (local.tee $first (i32.add $first 8)) $p)))
  $result)
