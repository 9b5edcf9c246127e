;; Opcodes for fields and elements. Accessors, proxies and other exotic cases are left to QuickJS.

(const $get_field 61)

;; Looks for the atom $x among the own properties of the object $p. It sets $shape, and then either $flags and
;; the value's address $q, or branches to %absent. The first probe is outside the loop, to spare it a fuel check.
(macro find_own (%absent)
  (local.set $q (i32.load offset=$object.values $p))
  (local.set $shape (i32.load offset=$object.shape $p))
  (local.set $count (i32.load
    (i32.sub (i32.sub $shape 4) (i32.shl (i32.and $x (i32.load offset=$shape.mask $shape)) 2))))
  (block $found
    (probe %absent)
    (loop $chain
      (local.set $count (i32.and $flags $NEXT_ENTRY))
      (probe %absent)
      (br $chain)))
  (local.set $q (i32.add $q (i32.sub (i32.shl $count 3) 8))))

(macro probe (%absent)
  (br_if %absent (i32.eqz $count))
  (local.set $entry (i32.add $shape (i32.shl $count 3)))
  (local.set $ref (i32.load offset=$entry.atom $entry))
  (local.set $flags (i32.load offset=$entry.flags $entry))
  (br_if $found (i32.eq $ref $x)))

;; Sets $b to the field that the opcode names, of the object $a, without counting the reference.
(macro read_field ()
  (local.set $p (low $a))
  (local.set $x (operand32))
  (block $read
    (block $inherited
      (find_own $inherited)
      (br_if $unknown (i32.gt_u $flags 0x3fffffff)) ;; not a plain value
      (local.set $b (i64.load $q))
      (br $read))
    (local.set $b (call $inherited_field $p $x))
    (br_if $unknown (is $b $UNINITIALIZED))))

;; Gives $UNINITIALIZED if that is for QuickJS to say. An array is exotic only in its integer keys, which are negative atoms.
(func $inherited_field (param $p i32) (param $x i32) (result i64)
  (local $q i32) (local $shape i32) (local $entry i32) (local $flags i32) (local $count i32) (local $ref i32)
  (block $unknown
    (loop $prototypes
      (if (i32.and (i32.load8_u offset=$object.flags $p) $EXOTIC) (then
        (br_if $unknown (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_ARRAY))
        (br_if $unknown (i32.lt_s $x 0))))
      (local.set $p (i32.load offset=$shape.prototype (i32.load offset=$object.shape $p)))
      (if (i32.eqz $p) (then (return (i64.const $UNDEFINED))))
      (find_own $prototypes))
    (br_if $unknown (i32.gt_u $flags 0x3fffffff))
    (return (i64.load $q)))
  (i64.const $UNINITIALIZED))

;; The end of a get whose next opcode, $y bytes on, is get_field.
(macro field_of_variable ()
  (read_field)
  (set_above $b)
  (next_retaining (i32.add $y 5) 8 $b))

;; Sets $p to the array %array and $q to the address of its element %index, or branches to %otherwise.
(macro find_element (%array %index %otherwise)
  (br_if %otherwise (not_object %array))
  (local.set $p (low %array))
  (br_if %otherwise (i64.ge_u %index (i64.load32_u offset=$array.count $p)))
  (br_if %otherwise (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_ARRAY))
  (local.set $q (i32.add (i32.load offset=$array.items $p) (i32.shl (low %index) 3))))

(macro property_cases ()
  (case $get_field
    (local.set $a (top))
    (br_if $unknown (not_object $a))
    (read_field)
    (set_top $b)
    (retain $b)
    (release_pointer $p $a)
    (next 5 0))
  (case 62                                              ;; get_field2, which keeps the object for a call
    (local.set $a (top))
    (br_if $unknown (not_object $a))
    (read_field)
    (set_above $b)
    (next_retaining 5 8 $b))
  (case 63                                              ;; put_field
    (operands)
    (br_if $unknown (not_object $a))
    (local.set $p (low $a))
    (local.set $x (operand32))
    (find_own $unknown)
    (br_if $unknown (i32.ne (i32.and $flags 0xe8000000) 0x08000000)) ;; not writable, or not a plain value
    (local.set $c (i64.load $q))
    (i64.store $q $b)
    (release_pointer $p $a)
    (next_releasing 5 -16 $c))
  (case 73                                              ;; define_field, when it adds one to a plain object
    (operands)
    (br_if $unknown (not_object $a))
    (local.set $p (low $a))
    (local.set $x (operand32))
    (block $absent (find_own $absent) (br $unknown))
    (br_if $unknown (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_OBJECT))
    (br_if $unknown (i32.eqz (i32.and (i32.load8_u offset=$object.flags $p) $EXTENSIBLE)))
    (local.set $q (call $add_property $ctx $p $x 7))    ;; configurable, writable, enumerable
    (if (i32.eqz $q) (then (unreachable)))              ;; The host stops a VM before a small allocation can fail.
    (i64.store $q $b)
    (call $keep_shape $ctx $p)
    (next 5 -8))
  (case 11                                              ;; object
    (local.set $a (call $JS_NewObject $ctx))
    (call $keep_shape $ctx (low $a))
    (push 1 $a))
  (case 231                                             ;; get_length
    (local.set $a (top))
    (local.set $p (low $a))
    (if (is_string $a) (then
      (set_top (int (i32.and (i32.load offset=$string.length $p) 0x7fffffff)))
      (next_releasing 1 0 $a)))
    (br_if $unknown (not_object $a))
    (local.set $q (i32.load offset=$object.values $p))
    (br_if $unknown (i32.ne (i32.load16_u offset=$object.class $p) $CLASS_ARRAY))
    (set_top (i64.load $q))
    (release_pointer $p $a)
    (next 1 0))
  (case 67                                              ;; get_array_el
    (operands)
    (block $other
      (find_element $a $b $other)
      (local.set $b (i64.load $q))
      (set_second $b)
      (retain $b)
      (release_pointer $p $a)
      (next 1 -8))
    (local.set $b (call $other_element $ctx $a $b))
    (br_if $unknown (is $b $UNINITIALIZED))
    (set_second $b)
    (next_releasing 1 -8 $a))
  (case 70                                              ;; put_array_el
    (local.set $c (top))
    (local.set $b (second))
    (local.set $a (third))
    (block $other
      (find_element $a $b $other)
      (local.set $b (i64.load $q))
      (i64.store $q $c)
      (release_pointer $p $a)
      (next_releasing 1 -24 $b))
    (br_if $unknown (i32.eqz (call $put_typed_element $a $b $c)))
    (next_releasing 1 -24 $a))
  (case 112 (br_if $unknown (tag (top))) (next 1 0)))   ;; to_propkey
