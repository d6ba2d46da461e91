/* libcurl, opened late where the build asks for that. */
#pragma once

#include <curl/curl.h>

#ifdef OCS_LOADS_LATE
#include "base/late.h"

#define OCS_CURL(name) OCS_LATE("libcurl.so.4", name)
#define curl_easy_cleanup OCS_CURL(curl_easy_cleanup)
#undef curl_easy_getinfo
#define curl_easy_getinfo OCS_CURL(curl_easy_getinfo)
#define curl_easy_header OCS_CURL(curl_easy_header)
#define curl_easy_init OCS_CURL(curl_easy_init)
#define curl_easy_perform OCS_CURL(curl_easy_perform)
#undef curl_easy_setopt
#define curl_easy_setopt OCS_CURL(curl_easy_setopt)
#define curl_easy_strerror OCS_CURL(curl_easy_strerror)
#define curl_slist_append OCS_CURL(curl_slist_append)
#define curl_slist_free_all OCS_CURL(curl_slist_free_all)
#endif
