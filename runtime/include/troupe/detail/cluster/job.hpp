#pragma once

// A typed call whose workers are on nodes. The input and the sink stay in the driver.

#include <troupe/detail/cluster/node_runner.hpp>
#include <troupe/detail/execute.hpp>
#include <troupe/nodes.hpp>

namespace troupe::detail {

template <class Kernel>
concept has_worker_state = is_per_worker<decltype(Kernel::fn)>;

template <class Range, class Kernel, class Sink>
class job_at<cluster, Range, Kernel, Sink> final : public typed_job<Range, Kernel, Sink> {
  using base = typed_job<Range, Kernel, Sink>;
  using item = std::remove_cvref_t<typename Kernel::item>;
  using result = typename Kernel::result;
  using state = typename Kernel::state;

public:
  job_at(cluster where, Range&& range, Kernel kernel, Sink& sink, const options& opts)
      : base{std::forward<Range>(range), std::move(kernel), sink}, where_{std::move(where)},
        retries_{opts.retries} {}

  void relocate(actors::settings& how) override {
    actors::remote_job work{
        .recipe = node_runner<Kernel>::record.recipe(retries_),
        .make_courier = [this](const std::string& node) -> std::unique_ptr<actors::courier> {
          return std::make_unique<courier>(*this, node);
        },
        .may_retry = std::cref(retries_.when),
        .stateful = has_worker_state<Kernel>};
    wire_out out{work.recipe};
    this->kernel_.serialize(out);
    where_.nodes_->relocate(how, std::move(work));
  }

  /// No item runs here.
  std::unique_ptr<actors::runner> make_runner(const std::stop_token& /*stop*/) override {
    return nullptr;
  }

private:
  class courier final : public actors::courier {
  public:
    courier(job_at& job, std::string node)
        : job_{job}, node_{std::move(node)}, writer_{job.sink_} {}

    void pack(actors::block& items, count_t& next, count_t end, std::size_t limit,
              std::string& bytes) override {
      wire_out out{bytes};
      if constexpr (plain_number<item>) {
        end = next + static_cast<count_t>(
                         std::min(static_cast<std::size_t>(end - next), limit / sizeof(item)));
        bytes.reserve(static_cast<std::size_t>(end - next) * sizeof(item));
      }
      auto slice = job_.input_.slice(items, next, end);
      if constexpr (plain_number<item> && std::ranges::contiguous_range<decltype(slice)>) {
        out.put(slice.data(), slice.size() * sizeof(item));
        next = end;
      } else {
        for (auto at = slice.begin(); next < end && bytes.size() < limit; ++at, ++next) {
          codec<item>::encode(out, *at);
        }
      }
    }

    void unpack([[maybe_unused]] const actors::span& items,
                [[maybe_unused]] std::string_view bytes) override {
      if constexpr (!std::is_void_v<result>) {
        count_t done = 0;
        writer_.write(items.begin, items.size(), done, [&](auto& out) {
          decode_all(bytes, "a result", node_, [&](wire_in& in) { read(in, items, done, out); });
        });
        writer_.rest();
      }
    }

    std::unique_ptr<actors::sealed_state>
    unpack_state([[maybe_unused]] std::string_view bytes) override {
      std::unique_ptr<actors::sealed_state> made;
      if constexpr (!std::is_void_v<state>) {
        decode_all(bytes, "a state", node_, [&](wire_in& in) {
          made = std::make_unique<typename base::template sealed<state>>(
              job_.sink_, codec<state>::decode(in, {0, node_}));
        });
      }
      return made;
    }

    void release(const actors::span& items) noexcept override {
      job_.input_.release(*items.items, items.begin, items.end);
    }

  private:
    template <class Out>
    void read(wire_in& in, const actors::span& items, count_t& done, Out& out) {
      const count_t count = codec<count_t>::decode(in, {0, node_});
      const auto decode = [&](count_t at) {
        if constexpr (plain_number<result>) {
          result number;
          in.get(&number, sizeof number);
          return number;
        } else {
          return codec<result>::decode(in, {items.begin + at, node_});
        }
      };
      if constexpr (Kernel::kind == yield::many) {
        out.append([&](auto& results) {
          results.reserve(results.empty() ? static_cast<std::size_t>(count) : 0);
          for (count_t at = 0; at < count; ++at) {
            results.push_back(decode(at));
          }
        });
        done = items.size();
      } else {
        auto places = std::views::iota(count_t{0}, items.size());
        visit_strip(places, done,
                    [&](count_t at, count_t /*same*/) { out.put(at, [&] { return decode(at); }); });
      }
    }

    job_at& job_;
    std::string node_;
    typename Sink::writer writer_;
  };

  cluster where_;
  const retry& retries_;
};

} // namespace troupe::detail
