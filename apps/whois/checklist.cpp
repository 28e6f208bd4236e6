#include "whois/checklist.hpp"

namespace troupe::app::whois {

checklist::checklist(report& rows, const std::string& journal_path) : rows_{rows} {
  if (!journal_path.empty()) {
    journal_.emplace(journal_path);
  }
}

void checklist::add(std::string_view word, const std::string& domain) {
  if (const auto* found = journal_ ? journal_->find(domain) : nullptr) {
    rows_.add(word, domain, *found);
    ++resumed_;
    return;
  }
  const auto [at, is_new] = indices_.try_emplace(domain, domains_.size());
  if (is_new) {
    domains_.push_back(domain);
    words_.emplace_back();
  }
  words_[at->second].push_back(word);
}

void checklist::settle(std::size_t index, const finding& found) {
  // What has been printed is in the journal.
  if (journal_) {
    journal_->add(domains_[index], found);
  }
  for (const auto word : words_[index]) {
    rows_.add(word, domains_[index], found);
  }
}

} // namespace troupe::app::whois
