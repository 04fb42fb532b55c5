@own-server
Feature: The ghost
  It has 20 health, starts at the corner of the ruins, and attacks every two seconds.

  Background:
    Given I add player and character "Ann"
    And the character is in "Corner of castle ruins"

  Scenario: Four blows of a magic sword kill it, and it is back after 100 seconds
    Given the character carries "magic sword"
    And the server is started
    When I log on as "Ann"
    And I land a blow on the ghost
    And I land a blow on the ghost
    And I land a blow on the ghost
    Then the ghost has "5" health left
    When I land a blow on the ghost
    Then I see "seems to collapse"
    When I type "look"
    And I wait "95" seconds
    Then I do not see "Ghostly apparition"
    And within "10" seconds I see "Ghostly apparition"

  Scenario: A plain sword is no use, and the loser wakes in the dark cell
    Given the character carries "sword"
    And the server is started
    When I log on as "Ann"
    And I land a blow on the ghost
    Then I see "causing no effect"
    And the ghost has "19.99" health left
    When I type "slash ghost" each turn until I see "The world turns black."
    Then the character's saved room is "Dark cell"

  Scenario: A fight survives a reload
    Given the character carries "magic sword"
    And I set the character's health to "100"
    And the server is started
    When I log on as "Ann"
    And I land a blow on the ghost
    And the server is reloaded
    Then the ghost has "15" health left
    When I type "parry"
    Then within "2" turns I see "at you with foggy tentacles"
    When I type "slash ghost" each turn until I see "seems to collapse"
    Then I am in "Corner of castle ruins"
