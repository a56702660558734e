// Part of every plug-in. The loader looks for this text before it runs any of the plug-in's code.
extern "C" const char secnvm_plugin_stamp[] = "secnvm plug-in for headers " SECNVM_HEADERS;
