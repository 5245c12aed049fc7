// @ts-check
// Fails if Khronos' validator has an error or a warning for any of the files named as arguments.

const { readFile } = require("node:fs/promises");
const path = require("node:path");
const validator = require("gltf-validator");

/** @typedef {{ code: string, message: string, severity: number, pointer?: string }} Issue */

/** Severities run from 0, an error, to 3, a hint. */
const WARNING = 1;

/**
 * @param {string} file
 * @returns {Promise<Issue[]>}
 */
async function faultsOf(file) {
  /** @type {(uri: string) => Promise<Uint8Array>} */
  const externalResourceFunction = (uri) =>
    readFile(path.resolve(path.dirname(file), decodeURIComponent(uri)));
  const options = { externalResourceFunction, maxIssues: 0 };
  /** @type {{ issues: { messages: Issue[] } }} */
  const report = await validator.validateBytes(await readFile(file), options);
  return report.issues.messages.filter((issue) => issue.severity <= WARNING);
}

/** @returns {Promise<void>} */
async function main() {
  for (const file of process.argv.slice(2)) {
    const faults = await faultsOf(file);
    console.log(`${path.basename(file)}: ${faults.length} errors and warnings`);
    for (const { code, pointer, message } of faults) {
      console.log(`  ${code} at ${pointer}: ${message}`);
      process.exitCode = 1;
    }
  }
}

main();
