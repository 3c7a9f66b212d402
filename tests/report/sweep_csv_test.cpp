// A sweep's CSV, read back after a spreadsheet has saved it.
#include "roofcast/report/sweep_table.hpp"

#include "support/catch.hpp"
#include "support/refusal.hpp"

namespace {

std::vector<roofcast::analysis::SweepRow> rows_read_from(const std::string& csv) {
  std::vector<roofcast::analysis::SweepRow> rows;
  roofcast::report::read_sweep_csv(csv, {}, [&](auto row) { rows.push_back(std::move(row)); });
  return rows;
}

}  // namespace

TEST_CASE("a sweep's CSV reads the same after a spreadsheet has saved it") {
  const auto written = rows_read_from(
      "point,share,flag,version,status,reason,time_s,fits,warnings,points,sweep\n"
      "0,0.5,true,0.6.10,ok,,1500,true,,2,s0123abcd\n1,2000,false,0.10,ok,,2.5,false,,2,s0123abcd\n");
  const std::string header = "point;share;flag;version;status;reason;time_s;fits;warnings;points;sweep\n";
  CHECK(rows_read_from(header + "0;0,5;TRUE;0.6.10;OK;;1.500;TRUE;;2;s0123abcd\n" +
                       "1;2.000;FALSE;0.10;ok;;2,5;FALSE;;2;s0123abcd\n") == written);
  CHECK_THAT(refusal_of([&] { rows_read_from(header + "0;1;a;b;ok;;#VALUE!;TRUE;;2;s0123abcd\n"); }),
             ContainsSubstring("'time_s' holds '#VALUE!'"));
  CHECK_THAT(refusal_of([&] { rows_read_from("Point" + header.substr(5)); }), ContainsSubstring("renamed"));
}
