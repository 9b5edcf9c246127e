export { kickoffPrompt, readingList, type Kickoff } from './kickoff.js';
export { CUSTOM_PRESET, MANDATE_PRESETS, presetFor, presets, type Preset } from './presets.js';
export { harnesses, harnessSetup, serverName, type Auth, type Harness, type HarnessId, type Setup, type SetupOptions, type Step } from './setup.js';
export type * from './types.js';
export { connectionWord, wordFor, WORDS, type Word } from './words.js';
