// What bundle.mjs fills in.

declare const EXAMPLES: { group: string; files: import("./program.js").File[] }[];
/** worker.js, with all that it imports. */
declare const WORKER_SCRIPT: string;
/** The names of the site's files, and a hash of their contents. */
declare const SITE: { files: string[]; version: string };
