;; What the patches know about the pinned build: function numbers, tags and structure offsets.

;; Functions that the package exports under minified names.
(const $free 142)
(const $malloc 150)
(const $constructors 1339)
(const $QTS_NewRuntime 1065)
(const $QTS_RuntimeSetMaxStackSize 1112)
(const $QTS_RuntimeEnableInterruptHandler 1138)
(const $QTS_NewContext 1012)
(const $QTS_NewFunction 1141)
(const $QTS_NewArrayBuffer 1335)
(const $QTS_bjson_decode 1129)
(const $QTS_IsJobPending 1205)
(const $QTS_ExecutePendingJob 1203)

;; Internal functions.
(const $JS_FreeValue 19)
(const $JS_Call 28)
(const $JS_GetPropertyUint32 163)
(const $JS_Eval 556)
(const $realloc 775)
(const $js_def_malloc 499)
(const $js_def_free 1060)
(const $js_def_realloc 1059)

;; A JSValue is 64 bits with its tag in the upper half.
(const $UNDEFINED 0x300000000)
(const $UNINITIALIZED 0x400000000)
(const $EXCEPTION 0x600000000)

(const $context.runtime 16)
(const $runtime.exception 136)
(const $malloc_state.size 4)

;; The build leaves the first 1024 bytes of memory unused. The host puts a file name at 32.
(const $scratch 16)
(const $cached_bytes 64)
(const $free_lists 64)
