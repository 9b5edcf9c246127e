;; QuickJS's allocation hooks, replaced for two reasons.
;;
;; The build counts 8 bytes for every block whatever its size, so its cycle collector would start far too late
;; for a small memory. These count real sizes.
;;
;; And a tick frees what the next one allocates again, so small blocks wait in a list for each size instead of
;; going back to dlmalloc.

(const $largest_cached 256)
(const $max_cached_bytes 98304)

;; dlmalloc keeps a block's size, with 4 bytes of overhead and three flag bits, in the word before it.
(func $block_size (param $p i32) (result i32)
  (i32.and (i32.load (i32.sub $p 4)) -8))

(func $count (param $state i32) (param $bytes i32)
  (i32.store offset=$malloc_state.size $state
    (i32.add (i32.load offset=$malloc_state.size $state) $bytes)))

(func $new.js_def_malloc (param $state i32) (param $size i32) (result i32) (local $block i32) (local $list i32) (local $p i32)
  (if (i32.le_u $size 252) (then
    (local.set $block (i32.and (i32.add $size 11) -8))
    (local.set $block (select $block 16 (i32.gt_u $block 16)))
    (local.set $list (i32.shr_u $block 1))
    (if (local.tee $p (i32.load offset=$free_lists $list)) (then
      (i32.store offset=$free_lists $list (i32.load $p))
      (i32.store $cached_bytes (i32.sub (i32.load $cached_bytes) $block))
      (call $count $state $block)
      (return $p)))))
  (if (local.tee $p (call $malloc $size)) (then
    (call $count $state (call $block_size $p))))
  $p)

(func $new.js_def_free (param $state i32) (param $p i32) (local $block i32) (local $list i32) (local $cached i32)
  (if (i32.eqz $p) (then (return)))
  (local.set $block (call $block_size $p))
  (call $count $state (i32.sub 0 $block))
  (local.set $cached (i32.add (i32.load $cached_bytes) $block))
  (if (i32.le_u $block $largest_cached) (then
    (if (i32.le_u $cached $max_cached_bytes) (then
      (i32.store $cached_bytes $cached)
      (local.set $list (i32.shr_u $block 1))
      (i32.store $p (i32.load offset=$free_lists $list))
      (i32.store offset=$free_lists $list $p)
      (return)))))
  (call $free $p))

(func $new.js_def_realloc (param $state i32) (param $p i32) (param $size i32) (result i32) (local $before i32)
  (if (i32.eqz $size) (then
    (call $js_def_free $state $p)
    (return 0)))
  (if (i32.eqz $p) (then (return (call $js_def_malloc $state $size))))
  (local.set $before (call $block_size $p))
  (if (local.tee $p (call $realloc $p $size)) (then
    (call $count $state (i32.sub (call $block_size $p) $before))))
  $p)

;; The original goes through the runtime's table of hooks.
(func $new.js_malloc (param $ctx i32) (param $size i32) (result i32) (local $p i32)
  (local.set $p (call $js_def_malloc (i32.add (i32.load offset=$context.runtime $ctx) $runtime.malloc_state) $size))
  (if $p (then) (else (call $JS_ThrowOutOfMemory $ctx)))
  $p)
