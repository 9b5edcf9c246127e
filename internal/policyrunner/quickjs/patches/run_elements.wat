;; Elements of strings and typed arrays.

(const $CLASS_INT8_ARRAY 22)
(const $CLASS_UINT8_ARRAY 23)
(const $CLASS_INT16_ARRAY 24)
(const $CLASS_UINT16_ARRAY 25)
(const $CLASS_INT32_ARRAY 26)
(const $CLASS_UINT32_ARRAY 27)
(const $CLASS_FLOAT64_ARRAY 32)

;; The count is zero once a buffer is detached or too short, and means nothing for other classes.
(macro typed_bounds (%otherwise)
  (br_if %otherwise (not_object $array))
  (br_if %otherwise (i64.ge_u $index (i64.load32_u offset=$array.count $p))))
(macro item (%shift) (i32.add (i32.load offset=$array.items $p) (i32.shl (low $index) %shift)))

;; Gives a counted reference to array[index], or $UNINITIALIZED if that is for QuickJS to say.
(func $other_element (param $ctx i32) (param $array i64) (param $index i64) (result i64) (local $p i32) (local $f f64)
  (local.set $p (low $array))
  (block $unknown
    (if (is_string $array) (then (return (call $character $ctx $array $index))))
    (typed_bounds $unknown)
    (switch (i32.load16_u offset=$object.class $p)
      (case $CLASS_INT8_ARRAY (return (int (i32.load8_s (item 0)))))
      (case $CLASS_UINT8_ARRAY (return (int (i32.load8_u (item 0)))))
      (case $CLASS_INT16_ARRAY (return (int (i32.load16_s (item 1)))))
      (case $CLASS_UINT16_ARRAY (return (int (i32.load16_u (item 1)))))
      (case $CLASS_INT32_ARRAY (return (int (i32.load (item 2)))))
      (case $CLASS_FLOAT64_ARRAY (local.set $f (f64.load (item 3))) (return (float $f)))))
  (i64.const $UNINITIALIZED))

;; Says whether it stored the value.
(func $put_typed_element (param $array i64) (param $index i64) (param $value i64) (result i32) (local $p i32) (local $f f64)
  (local.set $p (low $array))
  (block $unknown
    (typed_bounds $unknown)
    (if (i32.eq (i32.load16_u offset=$object.class $p) $CLASS_FLOAT64_ARRAY) (then
      (to_float $f $value $unknown)
      (f64.store (item 3) $f)
      (return 1)))
    (br_if $unknown (tag $value))
    (switch (i32.load16_u offset=$object.class $p)
      (case $CLASS_INT8_ARRAY $CLASS_UINT8_ARRAY (i32.store8 (item 0) (low $value)) (return 1))
      (case $CLASS_INT16_ARRAY $CLASS_UINT16_ARRAY (i32.store16 (item 1) (low $value)) (return 1))
      (case $CLASS_INT32_ARRAY $CLASS_UINT32_ARRAY (i32.store (item 2) (low $value)) (return 1))))
  0)

;; QuickJS makes a new string for each character that is read. This keeps the first of each ASCII one.
(func $character (param $ctx i32) (param $string i64) (param $index i64) (result i64) (local $slot i32) (local $p i32)
  (block $unknown
    (local.set $p (i32.load offset=$string.length (low $string)))
    (br_if $unknown (i32.lt_s $p 0))
    (br_if $unknown (i64.ge_u $index (int $p)))
    (local.set $slot (i32.shl (i32.load8_u offset=$string.chars (i32.add (low $string) (low $index))) 2))
    (br_if $unknown (i32.ge_u $slot 512))
    (if (local.tee $p (i32.load offset=$ascii_strings $slot)) (then) (else
      (local.set $p (low (call $JS_GetPropertyValue $ctx $string $index)))
      (i32.store offset=$ascii_strings $slot $p)))
    (retain_pointer $p)
    (return (string $p)))
  (i64.const $UNINITIALIZED))

(macro string (%p) (i64.or (int %p) (i64.const -0x700000000)))
