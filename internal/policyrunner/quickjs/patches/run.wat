;; A second interpreter, for the common cases of the common opcodes.
;;
;; QuickJS's own is one huge function, for which wazero keeps almost nothing in registers. It now calls $run before
;; each opcode, and $run carries on until it meets a case that it does not know. It must then have changed nothing
;; of that opcode's, so that QuickJS can do all of it.
;;
;; wazero checks bounds once for each base address, if the highest offset comes first. So $word holds an opcode
;; with its operands, and $sp lies three values below the end of the stack.

;; How $run ends.
(const $UNKNOWN 0)
(const $THREW 1)
(const $RETURNED 2) ;; The result is on top of the stack.

(func $run (param $ctx i32) (param $frame i32) (param $pc i32) (param $sp i32) (param $refs i32) (param $bytecode i32)
  (param $this i64)
  (result i32) (result i32) (result i32) ;; how it ended, pc, the end of the stack
  (local $args i32) (local $locals i32) (local $word i64)
  (local $a i64) (local $b i64) (local $c i64) (local $f f64) (local $g f64)
  (local $p i32) (local $q i32) (local $x i32) (local $y i32) (local $ref i32) (local $count i32)
  (local $shape i32) (local $entry i32) (local $flags i32)
  (local.set $locals (i32.load offset=$frame.locals $frame))
  (local.set $args (i32.load offset=$frame.args $frame))
  (local.set $sp (i32.sub $sp 24))
  (block $unknown
    (loop $next
      (local.set $word (i64.load $pc))
      (block $field_of_variable
        (switch (opcode)
          (stack_cases) (variable_cases) (arithmetic_cases) (branch_cases) (property_cases) (call_cases))
        (br $unknown))
      (field_of_variable)))
  (finish $UNKNOWN))

(macro finish (%how) (return %how $pc (i32.add $sp 24)))

(macro opcode () (i32.and (low $word) 0xff))
(macro operand32 () (low (i64.shr_u $word (i64.const 8))))
(macro operand16 () (i32.and (i32.shr_u (low $word) 8) 0xffff))
(macro operand8 () (i32.and (i32.shr_u (low $word) 8) 0xff))

(macro top () (i64.load offset=16 $sp))
(macro second () (i64.load offset=8 $sp))
(macro third () (i64.load $sp))
(macro set_above (%v) (i64.store offset=24 $sp %v))
(macro set_top (%v) (i64.store offset=16 $sp %v))
(macro set_second (%v) (i64.store offset=8 $sp %v))
(macro set_third (%v) (i64.store $sp %v))

;; %length is the opcode's, and %growth the stack's, both in bytes.
(macro advance (%length %growth)
  (local.set $pc (i32.add $pc %length))
  (local.set $sp (i32.add $sp %growth)))
(macro next (%length %growth) (advance %length %growth) (br $next))
(macro push (%length %v) (set_above %v) (next %length 8))

;; The last thing that many opcodes do is to count a reference, or none.
(macro next_retaining (%length %growth %v)
  (advance %length %growth)
  (if (not_counted %v) (then (br $next)))
  (local.set $ref (low %v))
  (retain_pointer $ref)
  (br $next))
(macro next_releasing (%length %growth %v)
  (advance %length %growth)
  (if (not_counted %v) (then (br $next)))
  (release_counted %v)
  (br $next))
(macro push_copy (%length %v) (local.set $a %v) (set_above $a) (next_retaining %length 8 $a))

(macro constant (%index) (i64.load (i32.add (i32.load offset=$bytecode.constants $bytecode) (i32.shl %index 3))))

(macro stack_cases ()
  (case 1 (push 5 (int (operand32))))                                     ;; push_i32
  (case 2 (push_copy 5 (constant (operand32))))                           ;; push_const
  (case 4 (push 5 (call $JS_AtomToValue $ctx (operand32))))               ;; push_atom_value
  (case 6 (push 1 (i64.const $UNDEFINED)))
  (case 7 (push 1 (i64.const $NULL)))
  (case 8 (br_if $unknown (not_object $this)) (push_copy 1 $this))       ;; push_this
  (case 9 (push 1 (i64.const $FALSE)))
  (case 10 (push 1 (i64.const $TRUE)))
  (case 178 179 180 181 182 183 184 185 186 (push 1 (int (i32.sub (opcode) 179)))) ;; push_minus1 to push_7
  (case 187 (push 2 (int (i32.extend8_s (operand32)))))                   ;; push_i8
  (case 188 (push 3 (int (i32.extend16_s (operand32)))))                  ;; push_i16
  (case 189 (push_copy 2 (constant (operand8))))                          ;; push_const8
  (case 14 (local.set $a (top)) (next_releasing 1 -8 $a))                 ;; drop
  (case 17 (push_copy 1 (top)))                                           ;; dup
  (case 21                                                                ;; insert2: a b -> b a b
    (local.set $b (top)) (set_above $b) (set_top (second)) (set_second $b)
    (next_retaining 1 8 $b))
  (case 22                                                                ;; insert3: a b c -> c a b c
    (local.set $c (top)) (set_above $c) (set_top (second)) (set_second (third)) (set_third $c)
    (next_retaining 1 8 $c))
  (case 27 (local.set $b (top)) (set_top (second)) (set_second $b) (next 1 0))) ;; swap
