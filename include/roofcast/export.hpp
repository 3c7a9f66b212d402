// Marks what the shared library exports.
#pragma once

#define ROOFCAST_EXPORT [[gnu::visibility("default")]]
