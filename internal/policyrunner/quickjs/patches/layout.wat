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
(const $QTS_IsJobPending 1205)
(const $QTS_ExecutePendingJob 1203)

;; Internal functions.
(const $JS_FreeValue 19)
(const $JS_Call 28)
(const $js_malloc 39)
(const $JS_ToBoolFree 45)
(const $JS_NewArray 66)
(const $JS_GetPropertyValue 80)
(const $JS_AtomToValue 87)
(const $add_property 126)
(const $JS_GetPropertyUint32 163)
(const $JS_ThrowOutOfMemory 201)
(const $JS_CallInternal 221)
(const $JS_NewObjectFromShape 254)
(const $__JS_FreeValueRT 463)
(const $js_def_malloc 499)
(const $JS_Eval 556)
(const $realloc 775)
(const $js_call_c_function 1036)
(const $js_def_realloc 1059)
(const $js_def_free 1060)

(const $array_iterator_next_slot 56) ;; js_array_iterator_next, in the function table
(const $type.f64_to_f64 12)

;; A JSValue is 64 bits. The upper half is a tag, unless the whole is a float with $FLOAT_BIAS taken off.
(const $TAG_STRING -7)
(const $TAG_OBJECT -1)
(const $FIRST_COUNTED -0x900000000) ;; Unsigned, this and all above point to something with a reference count.
(const $FIRST_OBJECT -0x100000000)
(const $FALSE 0x100000000)
(const $TRUE 0x100000001)
(const $NULL 0x200000000)
(const $UNDEFINED 0x300000000)
(const $UNINITIALIZED 0x400000000)
(const $EXCEPTION 0x600000000)
(const $NAN -0xa00000000)
(const $FLOAT_BIAS 0x7ff8000a00000000)

(const $context.runtime 16)
(const $context.poll_counter 232)
(const $runtime.malloc_state 16)
(const $runtime.exception 136)
(const $malloc_state.size 4)

(const $frame.args 16)
(const $frame.locals 20)
(const $frame.pc 28)
(const $bytecode.constants 56)
(const $var_ref.is_const 7)
(const $var_ref.value 16)

(const $string.length 4) ;; The top bit says that the characters are two bytes wide.
(const $string.chars 16)

(const $object.flags 5)
(const $EXTENSIBLE 1)
(const $EXOTIC 4)
(const $object.class 6)
(const $object.shape 20)
(const $object.values 24)
(const $object.opaque 32)
(const $array.capacity 32)
(const $array.items 36) ;; These two hold for typed arrays too.
(const $array.count 40)
(const $c_function.pointer 36)
(const $c_function.prototype 41)
(const $array_iterator.kind 8)
(const $array_iterator.index 12)

;; A shape's hash table lies before it. Each entry of its property list is a word of flags over the number of the
;; next entry in the chain, then an atom. Entries are counted from 1.
(const $shape.mask 24)
(const $shape.prototype 44)
(const $entry.flags 40)
(const $entry.atom 44)
(const $NEXT_ENTRY 0x3ffffff)

(const $CLASS_OBJECT 1)
(const $CLASS_ARRAY 2)
(const $CLASS_C_FUNCTION 12)
(const $CLASS_ARRAY_ITERATOR 45)

;; The build leaves the first 1024 bytes of memory unused. The host has a flag at 24 and a file name at 32.
(const $scratch 16)
(const $cached_bytes 64)
(const $free_lists 64)
(const $ascii_strings 512)
