;; Tests and conversions for JSValues. An argument may be evaluated more than once.

(macro low (%v) (i32.wrap_i64 %v))
(macro tag (%v) (i32.wrap_i64 (i64.shr_u %v (i64.const 32))))
(macro int (%x) (i64.extend_i32_u %x))
(macro bool (%x) (i64.or (int %x) (i64.const $FALSE)))

(macro is (%v %constant) (i64.eq %v (i64.const %constant)))
(macro is_int (%v) (i32.eqz (tag %v)))
(macro are_ints (%a %b) (is_int (i64.or %a %b)))
(macro is_object (%v) (i32.eq (tag %v) $TAG_OBJECT))
(macro not_object (%v) (i32.ne (tag %v) $TAG_OBJECT))
(macro is_string (%v) (i32.eq (tag %v) $TAG_STRING))
(macro is_counted (%v) (i32.ge_u (tag %v) -9))
(macro not_counted (%v) (i32.lt_u (tag %v) -9))
(macro not_float (%v) (i32.gt_u (i32.sub (tag %v) 8) -18))

(macro retain_pointer (%p) (i32.store %p (i32.add (i32.load %p) 1)))
(macro retain (%v) (if (is_counted %v) (then (local.set $ref (low %v)) (retain_pointer $ref))))

;; These need the locals $ctx, $ref and $count.
(macro release_counted (%v) (local.set $ref (low %v)) (release_pointer $ref %v))
(macro release_pointer (%p %v)
  (local.set $count (i32.load %p))
  (i32.store %p (i32.sub $count 1))
  (if (i32.gt_s $count 1) (then) (else (call $__JS_FreeValueRT (i32.load offset=$context.runtime $ctx) %v))))
(macro release (%v) (if (not_counted %v) (then) (else (release_counted %v))))

;; Sets the f64 local %f to %v, or branches to %otherwise if that is not a number.
(macro to_float (%f %v %otherwise)
  (if (is_int %v)
    (then (local.set %f (f64.convert_i32_s (low %v))))
    (else
      (br_if %otherwise (not_float %v))
      (local.set %f (f64.reinterpret_i64 (i64.add %v (i64.const $FLOAT_BIAS)))))))

;; Every NaN becomes the one NaN, since the others' bits would read as tags.
(macro float (%f)
  (select (i64.sub (i64.reinterpret_f64 %f) (i64.const $FLOAT_BIAS)) (i64.const $NAN) (f64.eq %f %f)))

;; A whole number that fits becomes an integer, which can index an array quickly. Minus zero does not.
(func $number (param $f f64) (result i64) (local $whole i32)
  (local.set $whole (i32.trunc_sat_f64_s $f))
  (if (i64.eq (i64.reinterpret_f64 (f64.convert_i32_s $whole)) (i64.reinterpret_f64 $f)) (then (return (int $whole))))
  (float $f))
