#include "hosts/json.h"

#include <gtest/gtest.h>

#include <set>

namespace secnvm {
namespace {

TEST(Json, EscapesQuotesBackslashesAndControlCharactersAndNoOtherByte) {
  EXPECT_EQ(Json("a\"\\\n\xff").text, "\"a\\u0022\\u005c\\u000a\xff\"");
}

TEST(Json, ANumberIsExactAndARatioKeepsItsPoint) {
  EXPECT_EQ(Json(UINT64_MAX).text, "18446744073709551615");
  EXPECT_EQ(Json(std::variant<uint64_t, double>(3.0)).text, "3.0");
  EXPECT_EQ(Json(std::vector{2.0, 0.1, 1e-30}).text, "[2.0, 0.1, 1e-30]");
}

TEST(Json, ContainersNest) {
  const Json json = Json::Object{{"flag", true},
                                 {"keys", std::set<std::string>{"b", "a"}},
                                 {"none", Json()},
                                 {"sizes", std::map<std::string, uint64_t>{{"root", 8}}}};
  EXPECT_EQ(json.text,
            "{\"flag\": true,\n\"keys\": [\"a\", \"b\"],\n\"none\": null,\n"
            "\"sizes\": {\"root\": 8}}");
}

}  // namespace
}  // namespace secnvm
