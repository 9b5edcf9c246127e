// An import takes its module's name from the file that declares it.
export declare function log(text: ArrayBuffer, length: i32): void;
