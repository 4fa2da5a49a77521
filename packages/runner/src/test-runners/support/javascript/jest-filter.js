const { isTargeted } = require('./request.js');

/** Jest 30 looks for the paths themselves, and earlier ones for objects. @param {string[]} files */
module.exports = (files) => ({
  filtered: files.filter(isTargeted).flatMap((file) => [file, { test: file }]),
});
