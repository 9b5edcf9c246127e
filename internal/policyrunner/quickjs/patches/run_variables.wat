;; Opcodes for arguments, locals and captured variables.

(macro local_at (%index) (i32.add $locals (i32.shl %index 3)))
(macro arg_at (%index) (i32.add $args (i32.shl %index 3)))
(macro ref_at (%index) (i32.load (i32.add $refs (i32.shl %index 2))))
(macro captured_at (%index) (i32.load offset=$var_ref.value (ref_at %index)))

;; A variable that is read before its declaration has run is QuickJS's to report.
(macro get (%length %address)
  (local.set $a (i64.load %address))
  (if (i32.lt_u (tag $a) 4) (then (push %length $a)))
  (if (is_object $a) (then
    ;; If a field of it is read next, the object need not go on the stack at all.
    (local.set $word (i64.shr_u $word (int (i32.shl %length 3))))
    (local.set $y %length)
    (br_if $field_of_variable (i32.eq (opcode) $get_field))))
  (br_if $unknown (is $a $UNINITIALIZED))
  (set_above $a)
  (next_retaining %length 8 $a))

(macro put (%length %address)
  (local.set $p %address)
  (local.set $a (i64.load $p))
  (i64.store $p (top))
  (next_releasing %length -8 $a))

(macro put_checked (%length %address)
  (local.set $p %address)
  (local.set $a (i64.load $p))
  (br_if $unknown (is $a $UNINITIALIZED))
  (i64.store $p (top))
  (next_releasing %length -8 $a))

;; Like put, but the value stays on the stack.
(macro set (%length %address)
  (local.set $p %address)
  (local.set $a (i64.load $p))
  (local.set $b (top))
  (retain $b)
  (i64.store $p $b)
  (next_releasing %length 0 $a))

(macro set_checked (%length %address)
  (br_if $unknown (is (i64.load %address) $UNINITIALIZED))
  (set %length %address))

(macro step_local (%by %limit)
  (local.set $p (local_at (operand8)))
  (local.set $a (i64.load $p))
  (br_if $unknown (tag $a))
  (br_if $unknown (i32.eq (low $a) %limit))
  (i64.store $p (int (i32.add (low $a) %by)))
  (next 2 0))

(macro variable_cases ()
  (case 85 95 (get 3 (local_at (operand16))))                    ;; get_loc, get_loc_check
  (case 86 (put 3 (local_at (operand16))))
  (case 87 (set 3 (local_at (operand16))))
  (case 96 (put_checked 3 (local_at (operand16))))
  (case 97 (set_checked 3 (local_at (operand16))))
  (case 192 (get 2 (local_at (operand8))))                       ;; get_loc8
  (case 193 (put 2 (local_at (operand8))))
  (case 194 (set 2 (local_at (operand8))))
  (case 195 196 197 198 (get 1 (local_at (i32.sub (opcode) 195)))) ;; get_loc0 to get_loc3
  (case 199 200 201 202 (put 1 (local_at (i32.sub (opcode) 199))))
  (case 203 204 205 206 (set 1 (local_at (i32.sub (opcode) 203))))
  (case 94                                                       ;; set_loc_uninitialized
    (local.set $p (local_at (operand16)))
    (local.set $a (i64.load $p))
    (i64.store $p (i64.const $UNINITIALIZED))
    (next_releasing 3 0 $a))
  (case 144 (step_local -1 -0x80000000))                         ;; dec_loc
  (case 145 (step_local 1 0x7fffffff))                           ;; inc_loc

  (case 88 (get 3 (arg_at (operand16))))                         ;; get_arg
  (case 89 (put 3 (arg_at (operand16))))
  (case 207 208 209 210 (get 1 (arg_at (i32.sub (opcode) 207)))) ;; get_arg0 to get_arg3
  (case 211 212 213 214 (put 1 (arg_at (i32.sub (opcode) 211))))

  (case 55 56 91 100 (get 3 (captured_at (operand16))))          ;; get_var_undef, get_var, get_var_ref, get_var_ref_check
  (case 92 (put 3 (captured_at (operand16))))
  (case 101 (put_checked 3 (captured_at (operand16))))
  (case 219 220 221 222 (get 1 (captured_at (i32.sub (opcode) 219)))) ;; get_var_ref0 to get_var_ref3
  (case 223 224 225 226 (put 1 (captured_at (i32.sub (opcode) 223))))
  (case 57                                                       ;; put_var
    (local.set $q (ref_at (operand16)))
    (local.set $x (i32.load offset=$var_ref.value $q))
    (br_if $unknown (i32.load8_u offset=$var_ref.is_const $q))
    (put_checked 3 $x)))
