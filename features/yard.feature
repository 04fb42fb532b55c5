Feature: The training yard
  The dummy has 100 HP and 5 Block. The yard's commands are free, so several fit in one round.

  Background:
    Given I use the "minimal" database
    And I use the "yard" database
    And I add player and character "Ann"
    And the server is started
    When I log on as "Ann"
    And I enter the game

  Scenario Outline: Block absorbs a strike of <value> first, and is used up
    When I type "strike <value>"
    Then the "dummy" has a current HP of "<HP>"
    And the "dummy" has a Block of "<Block>"

    Examples:
      | value | HP  | Block |
      | 3     | 100 | 2     |
      | 5     | 100 | 0     |
      | 8     | 97  | 0     |
      | 999   | 0   | 0     |

  Scenario: Block does not come back in the next round
    When I type "strike 3"
    And I wait "1" turn
    And I type "strike 3"
    Then the "dummy" has a current HP of "99"
    And the "dummy" has a Block of "0"

  Scenario: A direct strike bypasses Block, and leaves it intact
    When I type "direct 8"
    Then the "dummy" has a current HP of "92"
    And the "dummy" has a Block of "5"

  Scenario: Amplify multiplies a strike before Block absorbs it
    When I type "amplify 3"
    And I type "strike 4"
    Then the "dummy" has a current HP of "93"
    And the "dummy" has a Block of "0"

  Scenario: Amplify counts for one attack only
    When I type "amplify 3"
    And I type "direct 4"
    And I type "direct 4"
    Then the "dummy" has a current HP of "84"
    And the "dummy" has a Block of "5"

  Scenario: An unused amplify lapses when the round ends
    When I type "amplify 3"
    And I wait "1" turn
    And I type "direct 4"
    Then the "dummy" has a current HP of "96"
    And the "dummy" has a Block of "5"

  Scenario: A sample with nothing before it is a plain strike
    When I type "sample 7"
    Then the "dummy" has a current HP of "98"
    And the "dummy" has a Block of "0"

  Scenario: A sample adds the largest value of the previous round
    The first round deals 9 and 4. The sample deals 1 + 9, of which Block absorbs 5.

    When I type "direct 9"
    And I type "direct 4"
    And I wait "1" turn
    And I type "sample 1"
    Then the "dummy" has a current HP of "82"
    And the "dummy" has a Block of "0"

  Scenario: A sample adds the value that was typed, not the damage that was dealt
    The strike deals 12, of which 7 gets through. The sample deals 1 + 4.

    When I type "amplify 3"
    And I type "strike 4"
    And I wait "1" turn
    And I type "sample 1"
    Then the "dummy" has a current HP of "88"
    And the "dummy" has a Block of "0"

  Scenario: A sample ignores its own round
    When I type "direct 9"
    And I type "sample 1"
    Then the "dummy" has a current HP of "91"
    And the "dummy" has a Block of "4"

  Scenario: A sample forgets the round before last
    When I type "direct 9"
    And I wait "2" turns
    And I type "sample 1"
    Then the "dummy" has a current HP of "91"
    And the "dummy" has a Block of "4"

  Scenario: A sample is not sampled
    When I type "sample 2"
    And I wait "1" turn
    And I type "sample 1"
    Then the "dummy" has a current HP of "100"
    And the "dummy" has a Block of "2"

  Scenario: Amplify multiplies the whole of a sample
    The sample deals 2 x (1 + 4), of which Block absorbs 5.

    When I type "direct 4"
    And I wait "1" turn
    And I type "amplify 2"
    And I type "sample 1"
    Then the "dummy" has a current HP of "91"
    And the "dummy" has a Block of "0"

  Scenario: A negative strike does not heal the dummy
    When I type "strike -3"
    Then I see "Type strike and a whole number"
    And the "dummy" has a current HP of "100"
    And the "dummy" has a Block of "5"

  Scenario: Checking on the dummy does not end a rest
    When I type "rest"
    And I wait "1" turn
    Then the "dummy" has a max HP of "100"
    And I do not see "You are no longer resting."
