/* Just enough of GDExtension's plumbing to give GDScript one class. It knows nothing of surgsdk. */
#pragma once

#include <stddef.h>

#include "gdextension_interface.h"

enum { GODOT_MAX_ARGUMENTS = 4 };

typedef struct GodotArgument {
  const char* name;
  GDExtensionVariantType type;
} GodotArgument;

typedef struct GodotMethod {
  const char* name;
  void (*call)(void* self, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result);
  GDExtensionVariantType result;                /* a String or a Dictionary */
  GodotArgument arguments[GODOT_MAX_ARGUMENTS]; /* up to the first with no name */
} GodotMethod;

typedef struct GodotClass {
  const char* name;
  size_t size; /* of an instance, which starts as zeros */
  void (*release)(void* self);
  const GodotMethod* methods; /* up to the first with no name */
} GodotClass;

/* The extension defines it. */
extern const GodotClass godot_class;

void godot_set_string(GDExtensionTypePtr string, const char* text);
void godot_put_number(GDExtensionTypePtr dictionary, const char* key, double value);
void godot_put_text(GDExtensionTypePtr dictionary, const char* key, const char* text);
/* Null where the PackedByteArray is empty. */
const uint8_t* godot_bytes(GDExtensionConstTypePtr array, int64_t* size);
