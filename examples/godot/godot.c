#include "godot.h"

#include <stdlib.h>

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
#define API(Type, name) ((GDExtensionInterface##Type)find(name))

/* Room for a Variant, or for any value that the methods take. */
typedef struct Value {
  uint64_t words[3];
} Value;

static GDExtensionInterfaceGetProcAddress find;
static GDExtensionClassLibraryPtr library;

/* It lives as long as Godot does, and so must `text`. */
static Value name_of(const char* text) {
  Value name;
  API(StringNameNewWithLatin1Chars, "string_name_new_with_latin1_chars")(&name, text, 1);
  return name;
}

static void destroy(GDExtensionVariantType type, GDExtensionTypePtr value) {
  GDExtensionPtrDestructor destructor = API(VariantGetPtrDestructor, "variant_get_ptr_destructor")(type);
  if (destructor != NULL) destructor(value);
}

/* Moves the value into an empty Variant. */
static void wrap(GDExtensionVariantPtr variant, GDExtensionVariantType type, GDExtensionTypePtr value) {
  API(GetVariantFromTypeConstructor, "get_variant_from_type_constructor")(type)(variant, value);
  destroy(type, value);
}

void godot_set_string(GDExtensionTypePtr string, const char* text) {
  destroy(TYPE(STRING), string);
  API(StringNewWithUtf8Chars, "string_new_with_utf8_chars")(string, text);
}

static void wrap_text(GDExtensionVariantPtr variant, const char* text) {
  Value string = {0};
  godot_set_string(&string, text);
  wrap(variant, TYPE(STRING), &string);
}

static GDExtensionVariantPtr entry(GDExtensionTypePtr dictionary, const char* key) {
  Value variant;
  wrap_text(&variant, key);
  GDExtensionVariantPtr found =
      API(DictionaryOperatorIndex, "dictionary_operator_index")(dictionary, &variant);
  API(VariantDestroy, "variant_destroy")(&variant);
  return found;
}

void godot_put_number(GDExtensionTypePtr dictionary, const char* key, double value) {
  wrap(entry(dictionary, key), TYPE(FLOAT), &value);
}

void godot_put_text(GDExtensionTypePtr dictionary, const char* key, const char* text) {
  wrap_text(entry(dictionary, key), text);
}

const uint8_t* godot_bytes(GDExtensionConstTypePtr array, int64_t* size) {
  const GDExtensionInt signature = 3173160232; /* the hash of size(), in extension_api.json */
  const Value method = name_of("size");
  API(VariantGetPtrBuiltinMethod, "variant_get_ptr_builtin_method")(
      TYPE(PACKED_BYTE_ARRAY), &method, signature)((GDExtensionTypePtr)array, NULL, size, 0);
  if (*size == 0) return NULL;
  return API(PackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const")(array, 0);
}

static int count_arguments(const GodotMethod* method) {
  int count = 0;
  while (count < GODOT_MAX_ARGUMENTS && method->arguments[count].name != NULL) ++count;
  return count;
}

/* GDScript calls this where it knows the types, and call_with_variants where it does not. */
static void call_with_values(void* method, void* self, const GDExtensionConstTypePtr* arguments,
                             GDExtensionTypePtr result) {
  ((const GodotMethod*)method)->call(self, arguments, result);
}

static void call_with_variants(void* data, void* self, const GDExtensionConstVariantPtr* variants,
                               GDExtensionInt given, GDExtensionVariantPtr result,
                               GDExtensionCallError* error) {
  const GodotMethod* method = data;
  const int count = count_arguments(method);
  if (given != count) {
    error->error =
        given < count ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
    error->expected = count;
    return;
  }
  for (int i = 0; i < count; ++i) {
    const GDExtensionVariantType type = API(VariantGetType, "variant_get_type")(variants[i]);
    if (API(VariantCanConvertStrict, "variant_can_convert_strict")(type, method->arguments[i].type)) continue;
    *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, method->arguments[i].type};
    return;
  }
  Value values[GODOT_MAX_ARGUMENTS] = {0};
  GDExtensionConstTypePtr arguments[GODOT_MAX_ARGUMENTS] = {0};
  for (int i = 0; i < count; ++i) {
    API(GetVariantToTypeConstructor, "get_variant_to_type_constructor")(method->arguments[i].type)(
        &values[i], (GDExtensionVariantPtr)variants[i]);
    arguments[i] = &values[i];
  }
  Value returned;
  API(VariantGetPtrConstructor, "variant_get_ptr_constructor")(method->result, 0)(&returned, NULL);
  method->call(self, arguments, &returned);
  wrap(result, method->result, &returned);
  for (int i = 0; i < count; ++i) destroy(method->arguments[i].type, &values[i]);
}

static void register_method(const GodotMethod* method) {
  Value owner = name_of(godot_class.name), name = name_of(method->name), names[GODOT_MAX_ARGUMENTS];
  Value empty = {0};
  GDExtensionPropertyInfo result = {method->result, &empty, &empty, 0, &empty, 0};
  GDExtensionPropertyInfo arguments[GODOT_MAX_ARGUMENTS];
  GDExtensionClassMethodArgumentMetadata metadata[GODOT_MAX_ARGUMENTS] = {0};
  for (int i = 0; i < count_arguments(method); ++i) {
    names[i] = name_of(method->arguments[i].name);
    arguments[i] = (GDExtensionPropertyInfo){method->arguments[i].type, &names[i], &empty, 0, &empty, 0};
  }
  const GDExtensionClassMethodInfo info = {.name = &name,
                                           .method_userdata = (void*)method,
                                           .call_func = call_with_variants,
                                           .ptrcall_func = call_with_values,
                                           .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                           .has_return_value = 1,
                                           .return_value_info = &result,
                                           .argument_count = count_arguments(method),
                                           .arguments_info = arguments,
                                           .arguments_metadata = metadata};
  API(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method")(library, &owner, &info);
}

static GDExtensionObjectPtr create(void* data, GDExtensionBool notify) {
  const Value name = name_of(godot_class.name), base = name_of("RefCounted");
  void* self = calloc(1, godot_class.size);
  if (self == NULL) return NULL;
  GDExtensionObjectPtr object = API(ClassdbConstructObject2, "classdb_construct_object2")(&base);
  API(ObjectSetInstance, "object_set_instance")(object, &name, self);
  return object;
}

static void release(void* data, void* self) {
  godot_class.release(self);
  free(self);
}

static void initialize(void* data, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  const Value name = name_of(godot_class.name), base = name_of("RefCounted");
  const GDExtensionClassCreationInfo5 info = {
      .is_exposed = 1, .create_instance_func = create, .free_instance_func = release};
  API(ClassdbRegisterExtensionClass5, "classdb_register_extension_class5")(library, &name, &base, &info);
  for (const GodotMethod* method = godot_class.methods; method->name != NULL; ++method)
    register_method(method);
}

static void deinitialize(void* data, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  const Value name = name_of(godot_class.name);
  API(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class")(library, &name);
}

#ifdef _WIN32
__declspec(dllexport)
#endif
GDExtensionBool godot_entry(GDExtensionInterfaceGetProcAddress get, GDExtensionClassLibraryPtr own,
                            GDExtensionInitialization* initialization) {
  find = get;
  library = own;
  *initialization =
      (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
  return 1;
}
