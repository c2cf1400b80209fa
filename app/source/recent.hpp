#pragma once

#include <algorithm>
#include <list>
#include <utility>

namespace gridlens::source {

// A cache that keeps what was used last.
template <class Key, class Item>
class Recent {
 public:
  template <class Make>
  Item& get(const Key& key, Make make) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end())
      entries_.emplace_front(key, make());
    else
      entries_.splice(entries_.begin(), entries_, found);
    return entries_.front().second;
  }

  // Asks about the newest first.
  template <class Predicate>
  void dropIf(Predicate shouldGo) {
    entries_.remove_if([&](const Entry& entry) { return shouldGo(entry.second); });
  }

 private:
  using Entry = std::pair<Key, Item>;
  std::list<Entry> entries_;
};

}  // namespace gridlens::source
