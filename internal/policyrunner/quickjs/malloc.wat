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
  (i32.and (i32.load (i32.sub (local.get $p) (i32.const 4))) (i32.const -8)))

(func $count (param $state i32) (param $bytes i32)
  (i32.store offset=$malloc_state.size (local.get $state)
    (i32.add (i32.load offset=$malloc_state.size (local.get $state)) (local.get $bytes))))

(func $new.js_def_malloc (param $state i32) (param $size i32) (result i32) (local $block i32) (local $list i32) (local $p i32)
  (if (i32.le_u (local.get $size) (i32.const 252)) (then
    (local.set $block (i32.and (i32.add (local.get $size) (i32.const 11)) (i32.const -8)))
    (local.set $block (select (local.get $block) (i32.const 16) (i32.gt_u (local.get $block) (i32.const 16))))
    (local.set $list (i32.shr_u (local.get $block) (i32.const 1)))
    (if (local.tee $p (i32.load offset=$free_lists (local.get $list))) (then
      (i32.store offset=$free_lists (local.get $list) (i32.load (local.get $p)))
      (i32.store (i32.const $cached_bytes) (i32.sub (i32.load (i32.const $cached_bytes)) (local.get $block)))
      (call $count (local.get $state) (local.get $block))
      (return (local.get $p))))))
  (if (local.tee $p (call $malloc (local.get $size))) (then
    (call $count (local.get $state) (call $block_size (local.get $p)))))
  (local.get $p))

(func $new.js_def_free (param $state i32) (param $p i32) (local $block i32) (local $list i32) (local $cached i32)
  (if (i32.eqz (local.get $p)) (then (return)))
  (local.set $block (call $block_size (local.get $p)))
  (call $count (local.get $state) (i32.sub (i32.const 0) (local.get $block)))
  (local.set $cached (i32.add (i32.load (i32.const $cached_bytes)) (local.get $block)))
  (if (i32.le_u (local.get $block) (i32.const $largest_cached)) (then
    (if (i32.le_u (local.get $cached) (i32.const $max_cached_bytes)) (then
      (i32.store (i32.const $cached_bytes) (local.get $cached))
      (local.set $list (i32.shr_u (local.get $block) (i32.const 1)))
      (i32.store (local.get $p) (i32.load offset=$free_lists (local.get $list)))
      (i32.store offset=$free_lists (local.get $list) (local.get $p))
      (return)))))
  (call $free (local.get $p)))

(func $new.js_def_realloc (param $state i32) (param $p i32) (param $size i32) (result i32) (local $before i32)
  (if (i32.eqz (local.get $size)) (then
    (call $js_def_free (local.get $state) (local.get $p))
    (return (i32.const 0))))
  (if (i32.eqz (local.get $p)) (then (return (call $js_def_malloc (local.get $state) (local.get $size)))))
  (local.set $before (call $block_size (local.get $p)))
  (if (local.tee $p (call $realloc (local.get $p) (local.get $size))) (then
    (call $count (local.get $state) (i32.sub (call $block_size (local.get $p)) (local.get $before)))))
  (local.get $p))
