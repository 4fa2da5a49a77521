import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkRunner, expectCounts } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

const CMAKE = {
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
project(shop C)
option(SHOP_BUILD_TESTS "Build the tests" OFF)
if(SHOP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(bill)
  add_subdirectory(cart)
endif()
`,
  'bill/CMakeLists.txt': 'add_executable(bill bill_test.c)\nadd_test(NAME totals COMMAND bill)\n',
  'bill/bill_test.c': '#include <assert.h>\nint main(void) {\n  assert(1 + 2 == 4);\n}\n',
  'cart/CMakeLists.txt': `add_executable(cart cart_test.c)
add_executable(tax tax_test.c)
add_test(NAME "adds (1+0)" COMMAND cart)
add_test(NAME later COMMAND cart)
set_tests_properties(later PROPERTIES DISABLED TRUE)
add_test(NAME rounds COMMAND tax)
`,
  'cart/cart_test.c': 'int main(void) { return 0; }\n',
  'cart/tax_test.c': 'int main(void) { return 0; }\n',
};

const GOOGLE_TEST = {
  'native/CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
project(shop CXX)
add_subdirectory(tests)
`,
  'native/tests/CMakeLists.txt': `enable_testing()
find_package(GTest REQUIRED)
add_executable(tests cart.cc tax.cc)
target_link_libraries(tests GTest::gtest_main)
gtest_discover_tests(tests)
`,
  'native/tests/cart.cc': '#include <gtest/gtest.h>\nTEST(Cart, Adds) {}\n',
  'native/tests/tax.cc': '#include <gtest/gtest.h>\nTEST(Tax, Rounds) {\n  EXPECT_EQ(3, 4);\n}\n',
};

const lane = new RunnerLane();

describe.runIf(hasPrograms('cmake', 'cc', 'make'))('CTest', () => {
  checkRunner(() => lane.project(CMAKE), {
    counts: [2, 1, 1],
    files: ['bill/bill_test.c', 'cart/cart_test.c', 'cart/tax_test.c'],
    failure: { name: 'totals', message: '1 + 2 == 4', location: 'bill/bill_test.c:3' },
    filter: 'adds (1+0)',
    targets: { cart: [2, 0, 1], 'cart/tax_test.c': [1, 0, 0] },
    broken: {
      file: 'cart/tax_test.c',
      text: '\nint main(void) { return nothing; }\n',
      shows: 'cart/tax_test.c:2',
    },
  });

  it.runIf(existsSync('/usr/include/gtest'))(
    "runs one file of GoogleTest's, where only a subfolder enables testing",
    async () => {
      const project = await lane.project(GOOGLE_TEST);
      const reply = await project.run({ target: 'native/tests/tax.cc' });
      expectCounts(reply, [0, 1, 0]);
      expect(reply.tests?.failures).toMatchObject([
        {
          name: 'Tax.Rounds',
          message: expect.stringMatching(/^Expected equality/),
          location: 'native/tests/tax.cc:3',
        },
      ]);
    },
  );
});
