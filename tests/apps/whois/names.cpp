#include "support/catch.hpp"
#include "support/temp_folder.hpp"
#include "whois/names/domains.hpp"
#include "whois/names/pinyin.hpp"
#include "whois/names/word_list.hpp"
#include "whois/replies/prose.hpp"

using namespace troupe::app::whois;
using namespace std::string_view_literals;
namespace test = troupe::test;
using strings = std::vector<std::string>;

namespace {

strings entries(std::string_view bytes, const std::string& column = {},
                const std::string& encoding = "UTF-8") {
  return read_word_list(bytes, {"list", encoding, column}).entries;
}

std::string domain(std::string_view entry, const std::string& tld = "com") {
  const auto made = domains_for(entry, {tld}, {}).at(0);
  return made.fault.empty() ? made.domain : "invalid";
}

} // namespace

TEST_CASE("Chinese words are read by phrase") {
  CHECK(domain("小米") == "xiaomi.com");
  CHECK(domain("银行") == "yinhang.com");
  CHECK(domain("銀行") == "yinhang.com");
  CHECK(domain("行走") == "xingzou.com");
  CHECK(domain("绿色", "com.cn") == "lvse.com.cn");
  CHECK(domain("战略") == "zhanlve.com");
  CHECK(domain("重庆 银行") == "chongqingyinhang.com");
  CHECK(domain("AI地图360") == "aiditu360.com");
}

TEST_CASE("148 of 150 outside pinyin readings are right") {
  const auto data = test::outside_data();
  if (!data) {
    return;
  }
  const auto table = test::read_file(*data + "/pinyin.tsv");
  int right = 0;
  for (const auto line : lines_of(table)) {
    const auto word = std::string{line.substr(0, line.find('\t'))};
    right += word != "word" && line.starts_with(word + '\t' + to_pinyin(word) + '\t') ? 1 : 0;
  }
  std::printf("%d right\n", right);
  CHECK(right >= 148);
}

TEST_CASE("an entry is cut to the domain that a registry knows") {
  CHECK(domain("Example") == "example.com");
  CHECK(domain("ＥＸＡＭＰＬＥ。ＣＯＭ") == "example.com");
  CHECK(domain("bücher.de") == "xn--bcher-kva.de");
  CHECK(domain("例子.中国") == "xn--fsqu00a.xn--fiqs8s");
  CHECK(domain("https://user@WWW.Example.co.uk:8443/a.b?c#d") == "example.co.uk");
  CHECK(domain("www.example.com/page") == "example.com");
  CHECK(domain("_dmarc.example.com.") == "example.com");
  CHECK(domain("someone.github.io") == "github.io");
  CHECK(domain("www.shop.uk.com") == "shop.uk.com");
  CHECK(domain("uk") == "uk.com");
  CHECK(plain_tld(" .COM") == "com");
  CHECK(plain_tld("中国") == "xn--fiqs8s");
}

TEST_CASE("what cannot be a domain is invalid") {
  for (const std::string& entry :
       strings{"two words", "-lead", "trail-", "a..com", "under_score", "a.nosuchtld", "co.uk",
               "-T dn x.de", "a\rb.com", "a%0d%0a.com", "../help", "a/b", "192.0.2.1", "=1+1",
               std::string(64, 'a'), std::string(5000, 'a')}) {
    INFO(entry);
    CHECK(domain(entry) == "invalid");
  }
  CHECK(domain("word", "nosuchtld") == "invalid");
  CHECK(domain("word", "example.com") == "invalid");
}

TEST_CASE("a list reads the same however it was saved") {
  for (const auto* bytes :
       {"one\n小米\n", "\xEF\xBB\xBFone\r\n\r\n小米", "one\r小米\r",
        "# ideas\n one # good\n\u3000小米\u3000\n", "one,1\n小米,2\n",
        "\"one\";\"a;b\"\n;\n\"小米\";2\n", "one\t\"two\nlines\"\n小米\t2\n",
        "name,price\none,1\n小米,2\n", "My ideas,\n\nWord,Price\none,1\n小米,2\n",
        "sep=;\none;1\n小米;2\n", ",one\n,小米\n"}) {
    INFO(bytes);
    CHECK(entries(bytes) == strings{"one", "小米"});
  }
  CHECK(entries("name\nword\n") == strings{"name", "word"});
  CHECK(entries("Domain\na.com\n") == strings{"a.com"});
  CHECK(entries("name\n") == strings{"name"});
  CHECK(entries("name,price\n").empty());
  CHECK(entries("").empty());
}

TEST_CASE("a column is picked by number or name") {
  CHECK(entries("1,one\n2,two\n", "2") == strings{"one", "two"});
  CHECK(entries("Title\nid;Label\n1;one\n2;two\n", "label") == strings{"one", "two"});
  CHECK_THROWS_WITH(entries("id,label\n1,one\n", "word"), test::contains(R"(among "id", "label")"));
  CHECK_THROWS_WITH(entries("1,one\n", "3"), test::contains("--column 3"));
}

TEST_CASE("a row that starts with # is read when another column is wanted") {
  for (const auto* bytes :
       {"id,domain\n#1,a.com\n2,b.com\n", "#,domain\n1,a.com\n2,b.com\n",
        "#\tdomain\n# 1\ta.com\n#2\tb.com\n", "#id;domain\n\"#1\";a.com\n#N/A;b.com\n",
        "# ideas, old and new\n#todo\nid,domain\n1,a.com\n# more, later\n2,b.com\n"}) {
    INFO(bytes);
    CHECK(entries(bytes, "domain") == strings{"a.com", "b.com"});
    CHECK(entries(bytes, "2") == strings{"a.com", "b.com"});
  }
  CHECK(entries("domain,id\n#a.com,1\nb.com,2\n", "domain") == strings{"b.com"});
}

TEST_CASE("other encodings need their name, and workbooks are refused") {
  const auto gbk = "one\n\xD0\xA1\xC3\xD7\n"sv;
  const auto utf16 = "\xFF\xFE\x0F\x5C\x73\x7C\n\0"sv;
  CHECK(entries(gbk, "", "GBK") == strings{"one", "小米"});
  CHECK(entries(utf16, "", "UTF-16") == strings{"小米"});
  CHECK(entries(utf16.substr(2), "", "UTF-16LE") == strings{"小米"});
  CHECK_THROWS_WITH(entries(utf16.substr(2), "", "utf-16"), test::contains("UTF-16LE"));
  CHECK_THROWS_WITH(entries(gbk), test::contains("list:2: ") && test::contains("--encoding"));
  CHECK_THROWS_WITH(entries(utf16), test::contains("list:1: ") && test::contains("--encoding"));
  CHECK_THROWS_WITH(entries(gbk, "", "nonsense"), test::contains("no encoding named"));
  CHECK_THROWS_WITH(entries("PK\x03\x04..."), test::contains("save it as CSV"));
}
