;; Opcodes that compare and jump.

(const $if_false8 232)
(const $if_true8 233)

;; The host asks for an interruption by zeroing the poll counter. Only a jump backwards needs to look.
(macro poll (%distance)
  (if (i32.ge_s %distance 0) (then) (else (br_if $unknown (i32.eqz (i32.load offset=$context.poll_counter $ctx))))))

(macro goto (%distance) (local.set $y %distance) (poll $y) (next (i32.add $y 1) 0))

;; Sets $x to zero if the top of the stack is falsy, and releases it.
(macro truth ()
  (local.set $a (top))
  (if (i32.lt_u (tag $a) 4)
    (then (local.set $x (low $a)))
    (else (local.set $x (call $JS_ToBoolFree $ctx $a)))))

(macro branch (%length %distance %test)
  (local.set $y %distance)
  (poll $y)
  (truth)
  (if (%test $x 0) (then (next (i32.add $y 1) -8)))
  (next %length -8))

;; A comparison is nearly always followed by a short jump forwards, which can be taken from here.
(macro compared (%result)
  (local.set $x %result)
  (local.set $y (i32.and (low $word) 0x80ff00))
  (if (i32.eq $y (i32.shl $if_false8 8)) (then
    (if $x (then (next 3 -16)))
    (next (i32.add (i32.and (i32.shr_u (low $word) 16) 0x7f) 2) -16)))
  (binary_result (bool $x)))

(macro compare (%int_op %float_op)
  (operands)
  (if (are_ints $a $b) (then (compared (%int_op (low $a) (low $b)))))
  (float_operands)
  (compared (%float_op $f $g)))

(macro strictly (%int_op)
  (operands)
  (if (are_ints $a $b) (then (compared (%int_op (low $a) (low $b)))))
  (local.set $x (call $strictly_equal $a $b))
  (br_if $unknown (i32.lt_s $x 0))
  (release $a)
  (release $b)
  (compared (%int_op $x 1)))

(macro test_top (%condition) (local.set $a (top)) (set_top (bool %condition)) (next_releasing 1 0 $a))

(macro branch_cases ()
  (case 161 (compare i32.lt_s f64.lt))
  (case 162 (compare i32.le_s f64.le))
  (case 163 (compare i32.gt_s f64.gt))
  (case 164 (compare i32.ge_s f64.ge))
  (case 167 (compare i32.eq f64.eq))
  (case 168 (compare i32.ne f64.ne))
  (case 169 (strictly i32.eq))
  (case 170 (strictly i32.ne))
  (case 148 (truth) (set_top (bool (i32.eqz $x))) (next 1 0))        ;; lnot
  (case 174 (test_top (i32.eq (i32.or (tag $a) 1) 3)))               ;; is_undefined_or_null
  (case 240 (test_top (i32.eq (tag $a) 3)))                          ;; is_undefined
  (case 241 (test_top (i32.eq (tag $a) 2)))                          ;; is_null
  (case 104 (branch 5 (operand32) i32.eq))                           ;; if_false
  (case 105 (branch 5 (operand32) i32.ne))                           ;; if_true
  (case $if_false8 (branch 2 (i32.extend8_s (operand32)) i32.eq))
  (case $if_true8 (branch 2 (i32.extend8_s (operand32)) i32.ne))
  (case 106 (goto (operand32)))
  (case 234 (goto (i32.extend8_s (operand32))))
  (case 235 (goto (i32.extend16_s (operand32)))))

;; Gives 1 or 0 for a === b, or -1 if that is for QuickJS to say.
(func $strictly_equal (param $a i64) (param $b i64) (result i32)
  (local $f f64) (local $g f64) (local $p i32) (local $q i32) (local $left i32)
  (if (i32.and (is_string $a) (is_string $b)) (then
    (local.set $p (low $a))
    (local.set $q (low $b))
    (local.set $left (i32.load offset=$string.length $p))
    (if (i32.gt_u (i32.or $left (i32.load offset=$string.length $q)) 63) (then (return -1))) ;; long or wide
    (if (i32.ne $left (i32.load offset=$string.length $q)) (then (return 0)))
    (loop $chars
      (if (i32.eqz $left) (then (return 1)))
      (local.set $left (i32.sub $left 1))
      (br_if $chars (i32.eq
        (i32.load8_u offset=$string.chars (i32.add $p $left)) (i32.load8_u offset=$string.chars (i32.add $q $left)))))
    (return 0)))
  (block $not_numbers
    (to_float $f $a $not_numbers)
    (to_float $g $b $not_numbers)
    (return (f64.eq $f $g)))
  ;; Objects, integers, booleans, null and undefined, with tags from -1 to 3, each have one spelling.
  (if (i32.or (i32.le_u (i32.add (tag $a) 1) 4) (i32.le_u (i32.add (tag $b) 1) 4)) (then (return (i64.eq $a $b))))
  -1)
