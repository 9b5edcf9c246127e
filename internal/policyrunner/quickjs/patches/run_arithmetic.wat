;; Opcodes for numbers. Strings, BigInts and anything that needs converting are left to QuickJS.

(macro operands () (local.set $b (top)) (local.set $a (second)))
(macro float_operands () (to_float $f $a $unknown) (to_float $g $b $unknown))
(macro binary_result (%v) (set_second %v) (next 1 -8))
(macro wide (%v) (i64.extend32_s %v))
(macro fits_int (%v) (i64.eq (wide %v) %v))

(macro additive (%int_op %float_op)
  (operands)
  (if (are_ints $a $b) (then
    (local.set $c (%int_op (wide $a) (wide $b)))
    (if (fits_int $c) (then (binary_result (int (low $c)))))))
  (float_operands)
  (local.set $f (%float_op $f $g))
  (binary_result (float $f)))

;; ToInt32, for a float small enough that truncating it to 64 bits is exact.
(macro to_int32 (%x %v)
  (if (is_int %v)
    (then (local.set %x (low %v)))
    (else
      (to_float $f %v $unknown)
      (br_if $unknown (i32.eqz (f64.lt (f64.abs $f) (f64.const 1e18))))
      (local.set %x (low (i64.trunc_f64_s $f))))))

(macro bitwise (%op)
  (operands)
  (if (are_ints $a $b) (then (binary_result (int (%op (low $a) (low $b))))))
  (to_int32 $x $a)
  (to_int32 $y $b)
  (binary_result (int (%op $x $y))))

(macro int_on_top (%except)
  (local.set $a (top))
  (br_if $unknown (tag $a))
  (br_if $unknown (i32.eq (low $a) %except)))

(macro post_step (%by %limit)
  (int_on_top %limit)
  (local.set $b (int (i32.add (low $a) %by)))
  ;; The statement i++ goes on with put_loc_check and drop.
  (if (i64.eq (i64.and $word (i64.const 0xff0000ff00)) (i64.const 0x0e00006000)) (then
    (local.set $p (local_at (i32.shr_u (low $word) 16)))
    (if (is_int (i64.load $p)) (then (i64.store $p $b) (next 5 -8)))))
  (push 1 $b))

(macro arithmetic_cases ()
  (case 155 (additive i64.add f64.add))
  (case 156 (additive i64.sub f64.sub))
  (case 152                                                  ;; mul
    (operands)
    (if (are_ints $a $b) (then
      (local.set $c (i64.mul (wide $a) (wide $b)))
      ;; Zero times a negative number is minus zero, which is a float.
      (if (i32.and (fits_int $c) (i32.or (i64.ne $c (i64.const 0)) (i32.ge_s (low (i64.or $a $b)) 0)))
        (then (binary_result (int (low $c)))))))
    (float_operands)
    (local.set $f (f64.mul $f $g))
    (binary_result (float $f)))
  (case 153 (operands) (float_operands) (binary_result (call $number (f64.div $f $g)))) ;; div
  (case 154                                                  ;; mod
    (operands)
    (br_if $unknown (i64.gt_u (i64.or $a $b) (i64.const 0x7fffffff)))
    (br_if $unknown (i64.eqz $b))
    (binary_result (int (i32.rem_u (low $a) (low $b)))))
  (case 158 (bitwise i32.shl))
  (case 159 (bitwise i32.shr_s))
  (case 171 (bitwise i32.and))
  (case 172 (bitwise i32.xor))
  (case 173 (bitwise i32.or))
  (case 160                                                  ;; shr
    (operands)
    (to_int32 $x $a)
    (to_int32 $y $b)
    (local.set $x (i32.shr_u $x $y))
    (if (i32.ge_s $x 0) (then (binary_result (int $x))))
    (local.set $f (f64.convert_i32_u $x))
    (binary_result (float $f)))
  (case 138                                                  ;; neg
    (int_on_top 0)
    (br_if $unknown (i32.eq (low $a) -0x80000000))
    (set_top (int (i32.sub 0 (low $a))))
    (next 1 0))
  (case 140 (int_on_top -0x80000000) (set_top (int (i32.sub (low $a) 1))) (next 1 0)) ;; dec
  (case 141 (int_on_top 0x7fffffff) (set_top (int (i32.add (low $a) 1))) (next 1 0))  ;; inc
  (case 142 (post_step -1 -0x80000000))                      ;; post_dec
  (case 143 (post_step 1 0x7fffffff))                        ;; post_inc
  (case 146                                                  ;; add_loc
    (local.set $p (local_at (operand8)))
    (local.set $a (i64.load $p))
    (local.set $b (top))
    (if (are_ints $a $b) (then
      (local.set $c (i64.add (wide $a) (wide $b)))
      (if (fits_int $c) (then (i64.store $p (int (low $c))) (next 2 -8)))))
    (float_operands)
    (local.set $f (f64.add $f $g))
    (i64.store $p (float $f))
    (next 2 -8)))
