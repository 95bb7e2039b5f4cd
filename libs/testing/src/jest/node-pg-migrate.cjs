// The package is an ES module. Node can require one, but jest's own loader cannot before Node 24.
module.exports = globalThis.requireOutsideJest('node-pg-migrate');
