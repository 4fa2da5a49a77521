/**
 * Takes options out of a command line, as `--name`, `--name=value` or `--name value`.
 * @param {string[]} words
 * @param {string[]} flags
 * @param {string[]} withValues The options that take the next word.
 */
function without(words, flags, withValues = []) {
  const names = [...flags, ...withValues];
  return words.filter((word, at) => {
    const isValue = withValues.includes(words[at - 1] ?? '');
    return !isValue && !names.includes(word.replace(/=.*/s, ''));
  });
}

/**
 * Adds options at the end, but before a `--`, which would make files of them.
 * @param {string[]} words
 * @param {string[]} options
 */
function withOptions(words, options) {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  return [...words.slice(0, end), ...options, ...words.slice(end)];
}

module.exports = { withOptions, without };
