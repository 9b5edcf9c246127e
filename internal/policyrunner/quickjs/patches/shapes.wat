;; An object literal passes through one shape for each of its fields. QuickJS frees a shape with its last object,
;; and so builds the ones on the way again for every literal. This keeps the latest 64 small ones alive.
;; Only shapes of plain objects are kept, because a shape keeps its prototype alive too.
(func $keep_shape (param $ctx i32) (param $object i32) (local $shape i32) (local $slot i32) (local $oldest i32)
  (local.set $shape (i32.load offset=$object.shape $object))
  (block $done
    (br_if $done (i32.gt_u (i32.load offset=$shape.count $shape) 12))
    (br_if $done (i32.gt_u (i32.load $shape) 1))
    (br_if $done (i32.eqz (i32.load8_u offset=$shape.is_shareable $shape))) ;; Its one object may change it in place.
    (br_if $done (i32.ne (i32.load offset=$shape.prototype $shape)
      (i32.load offset=8 (i32.load offset=$context.class_prototypes $ctx))))
    (retain_pointer $shape)
    (local.set $slot (i32.load $next_kept_shape))
    (i32.store $next_kept_shape (i32.and (i32.add $slot 4) 0xff))
    (local.set $oldest (i32.load offset=$kept_shapes $slot))
    (i32.store offset=$kept_shapes $slot $shape)
    (if $oldest (then (call $js_free_shape (i32.load offset=$context.runtime $ctx) $oldest)))))
